// One office's odds and seat distribution on the what-if page.

import { draw } from "./charts.js";
import { element, oddsBar } from "./dom.js";
import { in100, outOf100 } from "./words.js";

const PARTIES = ["Republicans", "Neither", "Democrats"];
// From this chance of no winner, the bar's grey part is wide enough to need its name.
const NOTABLE = 0.05;

/** Adds the card to the panel, and gives the function that shows a chamber's odds in it. */
export function chamberCard(panel, model, office, usual) {
  const output = element("output", { "aria-live": "off" });
  const title = element("span", { class: "glance-title" }, model.offices[office].title);
  const picture = element("div", { role: "img" }, element("div", { class: "live" }));
  const note = element("p", { class: "note" });
  panel.querySelector(".board .offices").append(
    element("div", { "data-office": office }, title, output),
  );
  panel.querySelector(".spreads").append(element("div", {}, picture, note));
  const first = ends(usual);
  // The odds do not wait for the charts' library.
  const drawn = draw(picture.firstChild, model.chart, { seats: bars(usual, first) }, {
    span: first,
  });

  return (odds) => {
    output.replaceChildren(...(odds ? figures(odds, usual, model.offices[office]) : ["No odds"]));
    note.textContent = odds ? `${odds.dem_seats} (${odds.seats_lo80} to ${odds.seats_hi80})` : "";
    picture.setAttribute(
      "aria-label",
      `Democratic ${model.offices[office].seats}: ${note.textContent}`,
    );
    const both = [...first, ...ends(odds ?? usual)];
    const span = [Math.min(...both), Math.max(...both)];
    drawn.then((view) =>
      view.signal("span", span).data("seats", odds ? bars(odds, span) : []).runAsync()
    );
  };
}

const ends = ({ seats }) => [seats.toSorted().at(20) - 1, seats.toSorted().at(-20) + 1];

function outcomes({ dem_control_prob: dem, rep_control_prob: rep }, neither) {
  return [
    { party: "D", name: "Democrats", short: "D", chance: dem },
    { party: "none", name: neither, short: neither, chance: Math.max(1 - dem - rep, 0) },
    { party: "R", name: "Republicans", short: "R", chance: rep },
  ];
}

/** The likeliest outcome leads, even if it is a tie. */
function figures(odds, usual, { neither, unit, rules }) {
  const all = outcomes(odds, neither), [, tie] = all;
  const [first, ...others] = all.toSorted((a, b) => b.chance - a.chance);
  const was = outOf100(outcomes(usual, neither)[all.indexOf(first)].chance);
  const rest = others.map(({ short, chance }) => `${short} ${outOf100(chance)}`).join(", ");
  const repSeats = rules.size - odds.dem_seats - odds.other_seats;
  return [
    element("b", { class: `party-${first.party}` }, in100(first.chance)),
    element(
      "span",
      {},
      first.name,
      was !== outOf100(first.chance) && `, was ${was}`,
      tie.chance >= NOTABLE && element("small", {}, rest),
    ),
    oddsBar(all.map(({ party, chance }) => [party, chance])),
    element("small", { class: "totals" }, `D\u00a0${odds.dem_seats}, R\u00a0${repSeats}`),
    element("small", {}, unit),
  ];
}

/** A wide span is binned, so that no bar is thinner than a pixel or two. */
function bars({ seats, control }, [least, most]) {
  const width = Math.ceil((most - least) / 60), bins = new Map();
  seats.forEach((total, n) => {
    if (total < least || total > most) return;
    const bin = total - total % width;
    if (!bins.has(bin)) bins.set(bin, [0, 0, 0]);
    bins.get(bin)[PARTIES.indexOf(control[n])]++;
  });
  return [...bins].flatMap(([bin, counts]) => {
    let top = 0;
    return counts.flatMap((draws, place) =>
      draws
        ? {
          control: PARTIES[place],
          left: bin - 0.45,
          right: bin + width - 0.55,
          bottom: top,
          top: top += draws,
        }
        : []
    );
  });
}
