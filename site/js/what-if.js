// The what-if page. The scenario lives in the address, and everything is redrawn from it.

import { fill, follow, go, isRace, modernise, query, watch } from "./address.js";
import { chamberCard } from "./chamber-card.js";
import { element, FAILED, load, loadJson, NEAREST, siteData } from "./dom.js";
import { findNames } from "./names.js";
import { answer, prepare } from "./scenario.js";
import { FIT } from "./search.js";
import { count, in100, margin, oneIn, percent } from "./words.js";

const FIRST_ROWS = 12;
const VOTES = { popular_vote: "for president", house_vote: "for the House" };

export async function start(panel) {
  const part = (selector) => panel.querySelector(selector);
  modernise(["house_vote", "turnout", "office", "q", ...[...query().keys()].filter(isRace)]);
  const tab = chosenYear([...panel.querySelectorAll(".years a")]);
  part(".replay").hidden = !tab.previousElementSibling;
  const files = `what-if/${tab.dataset.year}`;
  const [index, errors] = await Promise.all([
    loadJson(`${files}.json`),
    load(siteData(`${files}.bin`)),
  ]);
  const model = prepare(index, await errors.arrayBuffer());
  const doubt = (race) => Math.max(...Object.values(race.published.chances));
  const races = model.races.toSorted((a, b) => doubt(a) - doubt(b));
  const offices = Object.keys(model.offices), form = part("form");
  const isChoice = (key) => key in model.choices || key in model.swings.groups || isRace(key);
  const choose = (changes, options) => go({ ...changes, year: tab.dataset.year }, options);

  const usual = answer(model, []);
  const cards = offices.map((office) => chamberCard(panel, model, office, usual.chambers[office]));
  form.office.append(...offices.map((office) => new Option(model.offices[office].title, office)));
  for (const [name, { title, options }] of Object.entries(model.choices).reverse()) {
    const listed = options.filter(([key, { listed }]) => listed || key === query().get(name));
    const select = element("select", { name }, new Option("Any", ""));
    select.append(...listed.map(([key, { label }]) => new Option(label, key)));
    form.prepend(element("label", { class: "half" }, title, select));
  }
  part(".needs").textContent = model.offices.president?.needs ?? "";
  watch(form, (changes, options) => {
    const isNewList = "q" in changes || "office" in changes;
    choose(isNewList ? { ...changes, rows: "" } : changes, options);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    part(".calls button")?.focus();
  });
  part(".reset").addEventListener("click", () => {
    choose(Object.fromEntries([...query().keys()].map((key) => [key, ""])));
  });
  part(".more").addEventListener("click", async () => {
    const before = rows();
    await choose({ rows: 5 * before }, { replace: true });
    part(".calls").children[before].querySelector("button").focus();
  });

  /** Closest first. A search puts the few statewide races before the many for the House. */
  async function offer() {
    const office = form.office.value, q = form.q.value.trim();
    const its = races.filter((race) => office === "all" || race.office === office);
    if (!q) return { offered: its };
    const ids = new Set(its.map(({ id }) => id));
    const { fit, matches } = await findNames("races", q, (id) => ids.has(id));
    const named = new Map(matches.map(({ id, named }) => [id, named]));
    const isHouse = (race) => race.office === "house";
    const offered = its.filter(({ id }) => named.has(id))
      .sort((a, b) => isHouse(a) - isHouse(b) || named.get(b.id) - named.get(a.id));
    return { offered, fit };
  }

  let scenario, found, latest;
  await follow(async () => {
    const first = offices.includes("president") ? "president" : "senate";
    fill(form, { office: query().get("q") ? "all" : first });
    form.querySelectorAll(".swings input").forEach(describeSwing);
    const choices = new URLSearchParams([...query()].filter(([key]) => isChoice(key)));
    if (`${choices}` !== scenario) {
      [scenario, found] = [`${choices}`, choices.size ? answer(model, choices) : usual];
      const name = found.isSwung ? tab.textContent.replace(" forecast", "") : tab.textContent;
      part(".board [role=status]").textContent = `${name}. ${status(found)}`;
      panel.classList.toggle("declined", !found.chambers);
      cards.forEach((show, place) => show(found.chambers?.[offices[place]]));
    }
    // A button that is truly disabled loses the keyboard's focus.
    part(".reset").ariaDisabled = !choices.size && !form.q.value;

    const mine = latest = offer().catch(() => ({ offered: [], failed: true })), list = await mine;
    if (mine !== latest) return;
    const listed = list.offered.slice(0, rows());
    part(".listed").textContent = progress(list, listed.length);
    part(".more").hidden = listed.length === list.offered.length;
    const shown = new Set([...listed, ...races.filter(({ id }) => choices.has(id))]);
    const focused = document.activeElement.closest(".calls button");
    part(".calls").replaceChildren(
      ...[...shown].map((race) => row(race, found.odds?.(race), choose)),
    );
    if (focused) {
      (document.getElementById(focused.id) ?? part(".reset")).focus({ preventScroll: true });
    }
  });
}

const rows = () => Math.max(Number(query().get("rows")) || 0, FIRST_ROWS);

function progress({ offered, fit, failed }, shown) {
  if (failed) return FAILED;
  if (!offered.length) return "No contested race matches. Try other words, or another office.";
  const showing = `Showing ${count(shown)} of ${count(offered.length)}`;
  return fit > FIT.begun ? `${NEAREST} ${showing}` : showing;
}

function describeSwing(slider) {
  const points = Number(query().get(slider.name)) || 0;
  const text = points ? `${Math.abs(points)} to the ${points > 0 ? "Democrats" : "Republicans"}` : "";
  const label = slider.previousElementSibling;
  slider.ariaValueText = label.textContent = text || "No swing";
  label.className = `swing party-${points ? (points > 0 ? "D" : "R") : "none"}`;
}

/** Each year is a page of its own, and the first is the live one. */
function chosenYear(tabs) {
  for (const tab of tabs) tab.href = `${location.pathname}?year=${tab.dataset.year}`;
  const tab = tabs.find((tab) => tab.dataset.year === query().get("year")) ?? tabs[0];
  tab.setAttribute("aria-current", "page");
  return tab;
}

function row(race, odds, choose) {
  const asked = query().get(race.id), call = Object.hasOwn(race.candidates, asked) && asked;
  const buttons = Object.entries(race.candidates).map(([party, name]) => {
    const chance = odds ? in100(odds.chances[party]) : "–";
    return element(
      "button",
      {
        type: "button",
        id: `${race.id}-${party}`,
        class: `call party-${party}`,
        "aria-pressed": call === party,
        onclick: () => choose({ [race.id]: call !== party && party }),
      },
      element("span", {}, name),
      element("b", {}, call ? (call === party ? "Wins" : "Loses") : chance),
    );
  });
  const lead = odds && `${race.lead}: ${margin(odds.share, race.sides)}`;
  const facts = element("small", {}, [race.stake, lead].filter(Boolean).join(" · "));
  const name = element("a", { href: `races.html#${race.id}` }, race.title);
  return element("li", {}, element("div", {}, name, facts), ...buttons);
}

function status({ unknown, chambers, isSwung, isSifted, chance, votes, turnout }) {
  const ignored = unknown.length ? "Part of this link is out of date or not understood, and is left out. " : "";
  if (!chambers) return `${ignored}This is too rare, or too detailed, to give odds. Undo a choice.`;
  const times = chance < 0.005 ? oneIn(chance) : in100(chance);
  let often = isSifted ? `This happens ${times} times. ` : "";
  if (isSwung) often = isSifted ? `With your swings, this happens ${times} times. ` : "Arithmetic, not a forecast. ";
  const national = Object.entries(votes).map(([name, share]) => `${margin(share)} ${VOTES[name]}`);
  return `${ignored}${often}Vote ${national.join(", ")}; turnout ${percent(turnout)}.`;
}
