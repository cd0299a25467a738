// The arithmetic of a what-if. It mirrors forecast/scenario.py and forecast/seats.py.

import { load, loadJson, siteData } from "./dom.js";

export async function loadDraws() {
  const [index, response] = await Promise.all([
    loadJson("what-if/index.json"),
    load(siteData("what-if/draws.bin")),
  ]);
  const unpacked = response.body.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(unpacked).arrayBuffer());
  const { draws, races, rules, codes } = index;
  const column = (place) => bytes.subarray(place * draws, (place + 1) * draws);
  const fixed = (count) => new Uint16Array(draws).fill(count);
  const seats = {};
  for (const [office, { dem, rep }] of Object.entries(rules)) {
    seats[office] = { dem: fixed(dem), rep: fixed(rep) };
  }
  races.forEach((race, place) => {
    race.winners = column(place);
    race.shares = column(races.length + place);
    const { dem, rep } = seats[race.office];
    for (let draw = 0; draw < draws; draw++) {
      dem[draw] += race.winners[draw] === codes.D;
      rep[draw] += race.winners[draw] === codes.R;
    }
  });
  return { ...index, seats };
}

/** The draws that fit a scenario, which is a URL's query, and the keys of it that mean nothing. */
export function matching(held, scenario) {
  let kept = Array.from({ length: held.draws }, (_, draw) => draw);
  const unknown = [];
  for (const [key, value] of scenario) {
    const race = held.races.find(({ id }) => id === key);
    const range = Object.hasOwn(held.choices, key) &&
      held.choices[key].find((c) => c.key === value);
    if (race && Object.hasOwn(race.candidates, value)) {
      kept = kept.filter((draw) => race.winners[draw] === held.codes[value]);
    } else if (range) {
      const values = held.national[key];
      kept = kept.filter((draw) => values[draw] >= range.low && values[draw] < range.high);
    } else unknown.push(key);
  }
  return { kept, unknown };
}

export function mean(values, kept) {
  let sum = 0;
  for (const draw of kept) sum += values[draw];
  return sum / kept.length;
}

export function raceOdds(held, race, kept) {
  const wins = [0, 0, 0];
  for (const draw of kept) wins[race.winners[draw]]++;
  const chances = Object.keys(race.candidates).map((party) => [
    party,
    wins[held.codes[party]] / kept.length,
  ]);
  return { chances: Object.fromEntries(chances), share: mean(race.shares, kept) / held.shareSteps };
}

export function chamberOdds(held, office, kept) {
  const { dem, rep } = held.seats[office];
  const rules = held.rules[office];
  const counts = { Republicans: new Map(), Neither: new Map(), Democrats: new Map() };
  for (const draw of kept) {
    let control = counts.Neither;
    if (dem[draw] >= rules.dem_needs) control = counts.Democrats;
    else if (rep[draw] >= rules.rep_needs) control = counts.Republicans;
    control.set(dem[draw], (control.get(dem[draw]) ?? 0) + 1);
  }
  const chance = (control) => [...control.values()].reduce((a, b) => a + b, 0) / kept.length;
  const sorted = Uint16Array.from(kept, (draw) => dem[draw]).sort();
  return {
    dem: chance(counts.Democrats),
    rep: chance(counts.Republicans),
    quantile: (level) => sorted[Math.round(level * (sorted.length - 1))],
    counts,
  };
}
