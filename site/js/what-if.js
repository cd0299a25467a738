// The what-if page. The scenario lives in the address, and everything is redrawn from it.

import { chamberCard } from "./chamber-card.js";
import { element } from "./dom.js";
import { loadDraws, matching, mean, raceOdds } from "./scenario.js";
import { search, words } from "./search.js";
import { count, margin, outOf100 } from "./words.js";

const ROWS = 12;

export async function start(panel) {
  const held = await loadDraws();
  const part = (selector) => panel.querySelector(selector);
  const form = part("form");
  let scenario = new URLSearchParams(location.search);
  const everything = matching(held, []).kept;
  const doubt = (race) => Math.max(...Object.values(raceOdds(held, race, everything).chances));
  const races = held.races
    .map((race) => ({
      ...race,
      doubt: doubt(race),
      words: words(`${race.name} ${race.id.slice(5)} ${Object.values(race.candidates)}`),
    }))
    .sort((a, b) => a.doubt - b.doubt);

  function change(key, value) {
    if (value) scenario.set(key, value);
    else scenario.delete(key);
    update();
  }

  function update() {
    const { kept, unknown } = matching(held, scenario);
    for (const key of unknown) scenario.delete(key);
    history.replaceState(null, "", location.pathname + (scenario.size ? `?${scenario}` : ""));
    const enough = kept.length >= held.fewest;
    part("[role=status]").textContent = status(held, kept, unknown);
    panel.classList.toggle("declined", !enough);
    for (const card of cards) card.show(enough ? kept : null);
    for (const key of Object.keys(held.choices)) form.elements[key].value = scenario.get(key) ?? "";
    part(".reset").disabled = !scenario.size;

    const focused = document.activeElement.id;
    const offered = form.q.value
      ? search(races, form.q.value)
      : races.filter((race) => race.office === form.elements.office.value);
    const called = races.filter((race) => scenario.has(race.id));
    const shown = new Set([...offered.slice(0, ROWS), ...called]);
    part(".calls").replaceChildren(...[...shown].map((race) => row(race, enough && kept)));
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  function row(race, kept) {
    const odds = kept && raceOdds(held, race, kept);
    const call = scenario.get(race.id);
    const buttons = Object.entries(race.candidates).map(([party, name]) => {
      const chance = odds && `${outOf100(odds.chances[party])} in 100`;
      return element(
        "button",
        {
          type: "button",
          id: `${race.id}-${party}`,
          class: `call party-${party}`,
          "aria-pressed": call === party,
          onclick: () => change(race.id, call === party ? null : party),
        },
        element("span", {}, `${name} (${party})`),
        element("b", {}, call ? (call === party ? "Wins" : "Loses") : chance || "–"),
      );
    });
    const lead = element("small", {}, odds && `Expected: ${margin(odds.share, race.sides)}`);
    const name = element("a", { href: `races.html#${race.id}` }, race.name);
    return element("li", {}, element("div", {}, name, lead), ...buttons);
  }

  for (const [key, choices] of Object.entries(held.choices)) {
    const select = form.elements[key];
    select.append(...choices.map(({ key, label }) => element("option", { value: key }, label)));
  }
  form.addEventListener(
    "input",
    ({ target }) => target.name in held.choices ? change(target.name, target.value) : update(),
  );
  form.addEventListener("submit", (event) => event.preventDefault());
  part(".reset").addEventListener("click", () => {
    scenario = new URLSearchParams();
    update();
  });

  panel.hidden = false;
  const cards = await Promise.all(
    ["house", "senate", "governor"].map((office) => chamberCard(panel, held, office, everything)),
  );
  update();
}

function status(held, kept, unknown) {
  const ignored = unknown.length ? "Part of this link was not understood, and is left out. " : "";
  const remaining = `${ignored}${count(kept.length)} of ${count(held.draws)} simulations fit`;
  if (kept.length < held.fewest) return `${remaining}: too few to give odds. Undo a choice.`;
  const vote = margin(mean(held.national.house_vote, kept));
  const turnout = Math.round(100 * mean(held.national.turnout, kept));
  return `${remaining}. National vote ${vote}, turnout ${turnout}%.`;
}
