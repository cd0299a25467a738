// One office's odds and seat distribution on the what-if page.

import { draw } from "./charts.js";
import { element, oddsBar } from "./dom.js";
import { chamberOdds } from "./scenario.js";
import { in100, outOf100 } from "./words.js";

export async function chamberCard(panel, held, office, everything) {
  const [card, spread] = panel.querySelectorAll(`[data-office=${office}]`);
  const usual = chamberOdds(held, office, everything);
  const span = [usual.quantile(0) - 1, usual.quantile(1) + 1];
  const view = await draw(spread.querySelector(".live"), held.chart, { seats: [] }, { span });

  function show(kept) {
    const odds = kept && chamberOdds(held, office, kept);
    card.querySelector("output").replaceChildren(...(odds ? figures(odds, usual) : ["No odds"]));
    const seats = odds
      ? `About ${odds.quantile(0.5)} Democrats; 80% interval ` +
        `${odds.quantile(0.1)} to ${odds.quantile(0.9)}`
      : "Too few simulations";
    spread.querySelector(".note").textContent = seats;
    spread.querySelector("[role=img]").setAttribute("aria-label", `Seat distribution. ${seats}`);
    view.data("seats", odds ? bars(odds.counts) : []).runAsync();
  }
  return { show };
}

function figures(odds, usual) {
  const side = odds.dem >= odds.rep ? "dem" : "rep";
  const [party, letter] = side === "dem" ? ["Democrats", "D"] : ["Republicans", "R"];
  const was = outOf100(usual[side]);
  return [
    element("b", { class: `party-${letter}` }, in100(odds[side])),
    element("span", {}, party, was !== outOf100(odds[side]) && `, was ${was}`),
    oddsBar([["D", odds.dem], ["none", 1 - odds.dem - odds.rep], ["R", odds.rep]]),
  ];
}

function bars(counts) {
  const heights = new Map();
  return Object.entries(counts).flatMap(([control, bySeats]) =>
    [...bySeats].map(([seats, draws]) => {
      const bottom = heights.get(seats) ?? 0;
      heights.set(seats, bottom + draws);
      return { control, left: seats - 0.45, right: seats + 0.45, bottom, top: bottom + draws };
    })
  );
}
