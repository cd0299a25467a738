// The arithmetic of a what-if: elections drawn from the forecast's own joint distribution, given
// the reader's choices. The rules mirror races/winners.py and races/seats.py.
//
// Logit shares are a mean plus a random scale times normal errors. Each choice puts bounds on one
// share. The chosen shares are drawn within their bounds one after another, and weighted by the
// chance of those bounds (the GHK simulator). Every other race then moves by its regression on them.

import { below, expit, logit, quantile, seeded } from "./normal.js";

const TRIALS = 40_000, DRAWS = 10_000;
// With fewer trials' worth of weight than this, luck alone would move the odds by several in 100.
const FEWEST = 1500;
const RAREST = 1e-6, MOST_CHOICES = 40;

/** From the two files that explorers/what_if.py writes. */
export function prepare(index, buffer) {
  const random = seeded(2026);
  const normal = () => quantile(random());
  const trials = (value) => new Float32Array(TRIALS).map((_, trial) => value(trial));
  // A scale comes from a chi-squared. Upsets need the wide scales, so those are tried more often
  // than they occur, and weighted down.
  const usual = index.tails - 2, squares = trials(() => -usual * Math.log(random()));
  const scales = squares.map((square) => Math.sqrt(usual / square));
  const weights = squares.map((square) =>
    square ** (usual / 2) * Math.exp(square / usual - square / 2)
  );
  const size = buffer.byteLength / index.columns.length;
  const columns = new Map(index.columns.map((name, place) => [name, {
    place,
    step: index.steps[place],
    errors: new Int8Array(buffer, place * size, size),
  }]));

  // In each trial the first side wins if its logit share clears the race's bar.
  const even = new Float32Array(TRIALS), swings = {};
  for (const race of index.races) {
    race.bars = even;
    if ("split" in race) {
      race.parts = trials(() => expit(race.split + race.doubt * normal())); // the independent's
      race.bars = race.parts.map((part) => -Math.log(Math.max(part, 1 - part)));
    } else if ("swing" in race) {
      const within = race.within ?? Infinity;
      const swing = swings[race.state] ??= trials(normal);
      race.bars = swing.map((z) => Math.min(Math.max(-race.swing * z, -within), within));
    }
  }
  return { ...index, size, scales, weights, columns };
}

/** As votes/swing.py: each column's logit moves by its groups' parts times their points of lead. */
function swung({ swings: { shares, groups, lopsided } }, means, points) {
  const clipped = (share) => logit(Math.min(Math.max(share, 1 - lopsided), lopsided));
  return means.map((mean, place) => {
    const change = sum(points.map(([group, swing]) => groups[group][place] * swing / 200));
    return mean + clipped(shares[place] + change) - clipped(shares[place]);
  });
}

const challenger = (race, trial) => race.parts?.[trial] < 0.5 ? "D" : race.sides[0];

/** Each choice's bounds in each trial, each swing, and the keys that look like choices but are not. */
function read(model, query) {
  const bounds = [], points = [], unknown = [];
  let turnout = "";
  for (const [key, value] of new Map(query)) {
    const race = model.races.find(({ id }) => id === key);
    const isNational = Object.hasOwn(model.choices, key);
    const range = isNational && new Map(model.choices[key].options).get(value);
    if (Object.hasOwn(model.swings.groups, key)) {
      if (!(Math.abs(value) <= model.swings.widest)) unknown.push(key);
      else if (Number(value)) points.push([key, Number(value)]);
    } else if (range && key === "turnout") turnout = value;
    else if (range) {
      const [low, high] = [logit(range.low), logit(range.high)];
      bounds.push({ key, low: () => low, high: () => high });
    } else if (race && Object.hasOwn(race.candidates, value)) {
      const low = (trial) => challenger(race, trial) === value ? race.bars[trial] : Infinity;
      const high = (trial) => race.bars[trial];
      const isSecond = value === race.sides[1];
      bounds.push({
        key,
        value,
        low: isSecond ? () => -Infinity : low,
        high: isSecond ? high : () => Infinity,
      });
    } else if (isNational || /^\d{4}-/.test(key)) unknown.push(key);
  }
  // One order, so one answer. The national vote says most about the rest, and comes first.
  bounds.sort((a, b) => a.key < b.key ? 1 : -1);
  return { bounds, points, turnout, unknown };
}

/** How far a column moves with each of the standard normals in `axes`. */
function loadings({ errors, step }, axes) {
  return axes.map((axis) => {
    let sum = 0;
    for (let row = 0; row < axis.length; row++) sum += errors[row] * axis[row];
    return step * sum / axis.length;
  });
}

/** For each choice, the `axis` of error that is new in it and its `value` in each weighted trial. */
function propose(model, means, bounds) {
  const random = seeded(1789), weights = Float64Array.from(model.weights), axes = [], values = [];
  for (const { key, low, high } of bounds) {
    const column = model.columns.get(key), slopes = loadings(column, axes);
    const rest = Float32Array.from(column.errors).map((error, row) =>
      axes.reduce((left, axis, j) => left - slopes[j] * axis[row], column.step * error)
    );
    const spread = Math.hypot(...rest) / Math.sqrt(rest.length), drawn = new Float32Array(TRIALS);
    for (let trial = 0; trial < TRIALS; trial++) {
      const scale = model.scales[trial];
      let centre = means[column.place];
      for (let j = 0; j < slopes.length; j++) centre += scale * slopes[j] * values[j][trial];
      const from = below((low(trial) - centre) / (scale * spread));
      const chance = below((high(trial) - centre) / (scale * spread)) - from;
      weights[trial] *= chance;
      drawn[trial] = quantile(from + chance * random());
    }
    axes.push(rest.map((error) => error / spread));
    values.push(drawn);
  }
  return { weights, axes, values };
}

const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Trials in proportion to their weights. */
function resample(weights, total) {
  let trial = 0, reached = weights[0];
  return new Uint32Array(DRAWS).map((_, draw) => {
    while (reached < (draw + 0.5) * total / DRAWS) reached += weights[++trial];
    return trial;
  });
}

/** A function that draws any column's logit shares. Each held error serves with both signs. */
function sampler({ size, scales, columns }, means, { axes, values }, trials) {
  const signed = new Float32Array(DRAWS).map((_, n) =>
    scales[trials[n]] * (-1) ** Math.floor(n / size)
  );
  const moves = axes.map((axis, j) =>
    signed.map((scale, n) => Math.abs(scale) * values[j][trials[n]] - scale * axis[n % size])
  );
  const logits = new Float32Array(DRAWS);
  return (key) => {
    const column = columns.get(key), { errors, step } = column, mean = means[column.place];
    for (let n = 0, row = 0; n < DRAWS; n++, row = row + 1 < size ? row + 1 : 0) {
      logits[n] = mean + step * signed[n] * errors[row];
    }
    loadings(column, axes).forEach((slope, j) => {
      const move = moves[j];
      for (let n = 0; n < DRAWS; n++) logits[n] += slope * move[n];
    });
    return logits;
  };
}

/**
 * For an address's query: the scenario's `chance`, and unless it is too rare, the `chambers`, the
 * national `votes`, `turnout` and the `odds` of any race. With no choice, they are the forecast's.
 */
export function answer(model, query) {
  const { bounds, points, turnout, unknown } = read(model, query);
  if (bounds.length > MOST_CHOICES) return { unknown };
  // The swings come first, so that whatever else is chosen still comes true.
  const means = swung(model, model.means[turnout], points);
  const proposed = propose(model, means, bounds);
  const total = sum(proposed.weights), chance = total / sum(model.weights) / (turnout ? 4 : 1);
  const worth = total ** 2 / sum(proposed.weights.map((weight) => weight ** 2));
  if (!(worth >= FEWEST && chance >= RAREST)) return { unknown };
  const trials = resample(proposed.weights, total), draw = sampler(model, means, proposed, trials);

  const calls = new Map(bounds.map(({ key, value }) => [key, value]));
  const isSwung = points.length > 0, isSifted = bounds.length > 0 || turnout !== "";
  const isUsual = !isSwung && !isSifted;
  const [only] = bounds.length === 1 && !turnout && !isSwung ? bounds : [];
  const stated = model.races.find(({ id }) => id === only?.key)?.published.chances[only.value];
  function odds(race) {
    if (isUsual) return race.published;
    const logits = draw(race.id), chances = { D: 0, R: 0, I: 0 };
    let share = 0;
    for (let n = 0; n < DRAWS; n++) {
      const wins = logits[n] > race.bars[trials[n]];
      chances[wins ? challenger(race, trials[n]) : race.sides[1]] += 1 / DRAWS;
      share += 1 / (1 + Math.exp(-logits[n]) / (race.parts?.[trials[n]] ?? 1)) / DRAWS;
    }
    return { chances, share };
  }
  const vote = (name) => isUsual ? model.votes[name] : sum(draw(name).map(expit)) / DRAWS;
  return {
    unknown,
    isSwung,
    isSifted,
    // One choice of a winner is as likely as the forecast says, unless it is too rare for that to tell.
    chance: stated >= 0.005 ? stated : chance,
    odds,
    chambers: chambers(model, countSeats(model, draw, trials, calls), isUsual),
    votes: Object.fromEntries(Object.keys(model.votes).map((name) => [name, vote(name)])),
    turnout: model.turnout[turnout],
  };
}

function countSeats(model, draw, trials, calls) {
  const fixed = (count) => new Uint16Array(DRAWS).fill(count);
  const seats = {}, even = new Float32Array(DRAWS);
  for (const [office, { rules }] of Object.entries(model.offices)) {
    seats[office] = { D: fixed(rules.dem), R: fixed(rules.rep), O: fixed(0) };
  }
  for (const race of model.races) {
    const bench = (party) => seats[race.office][party === "I" ? race.caucus : party];
    const [first, second] = race.sides.map((side) => bench(calls.get(race.id) ?? side));
    const logits = draw(race.id), { worth, parts, bars } = race;
    if (parts && !calls.has(race.id)) {
      trials.forEach((trial, n) => {
        (logits[n] > bars[trial] ? bench(challenger(race, trial)) : second)[n] += worth;
      });
      continue;
    }
    const its = "swing" in race ? even.map((_, n) => bars[trials[n]]) : even;
    award(logits, its, worth, first, second);
  }
  return seats;
}

/** The hot loop, on its own and without a branch, so that the browser compiles it well. */
function award(logits, bars, worth, first, second) {
  for (let n = 0; n < DRAWS; n++) {
    const won = worth * ((logits[n] > bars[n]) | 0);
    first[n] += won;
    second[n] += worth - won;
  }
}

function chambers(model, seats, isUsual) {
  const found = {};
  for (const [office, { rules, published }] of Object.entries(model.offices)) {
    const { D, R } = seats[office];
    // In a presidential year, the drawn Vice President breaks a tie in the Senate.
    const ticket = office === "senate" && found.president?.control;
    const control = Array.from(D, (dem, n) => {
      if (dem + (ticket?.[n] === "Democrats") >= rules.dem_needs) return "Democrats";
      return R[n] + (ticket?.[n] === "Republicans") >= rules.rep_needs ? "Republicans" : "Neither";
    });
    const chance = (party) => control.filter((held) => held === party).length / DRAWS;
    const sorted = D.toSorted();
    found[office] = {
      control,
      seats: D,
      dem_control_prob: chance("Democrats"),
      rep_control_prob: chance("Republicans"),
      seats_lo80: sorted[0.1 * DRAWS],
      dem_seats: sorted[0.5 * DRAWS],
      seats_hi80: sorted[0.9 * DRAWS],
      other_seats: D.map((dem, n) => rules.size - dem - R[n]).sort()[0.5 * DRAWS],
      ...isUsual && published,
    };
  }
  return found;
}
