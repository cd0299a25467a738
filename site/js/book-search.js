// Search across the book: its races, its counties and its passages.

import { fill, follow, go, isArrival, query, watch } from "./address.js";
import { element, FAILED, NEAREST, root } from "./dom.js";
import { findNames, meant } from "./names.js";
import { addressOf, excerpt, findPassages } from "./passages.js";
import { FIT } from "./search.js";

const MOST_PASSAGES = 20, MOST_ENTRIES = 6;

export async function start(panel) {
  const [form, status, found] = ["form", "[role=status]", ".found"].map((selector) =>
    panel.querySelector(selector)
  );
  let shown;
  async function focusFirst() {
    await shown;
    (found.querySelector("a") ?? form.q).focus();
  }

  async function render() {
    fill(form);
    const q = form.q.value.trim();
    status.textContent = q && "Searching…";
    if (!q) return found.replaceChildren();
    const answers = await Promise.allSettled([races(q), counties(q), passages(q)]);
    if (q !== query().get("q")?.trim()) return;
    const groups = worthShowing(answers.flatMap(({ value }) => value ?? []));
    found.replaceChildren(
      ...groups.flatMap((
        { title, hits },
      ) => [element("h2", {}, title), element("ul", {}, ...hits)]),
    );
    if (answers.some(({ reason }) => reason)) {
      status.textContent = `Part of the book is missing. ${FAILED}`;
    } else if (!groups.length) status.textContent = "Nothing matches. Try other words.";
    else status.textContent = groups[0].fit > FIT.begun ? NEAREST : "";
  }

  watch(form, go);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    focusFirst();
  });
  await follow(() => shown = render());
  if (isArrival && form.q.value) await focusFirst();
}

/** "Lead" is a term before it is a town, and "Texas Senate" a race before it is in a passage. */
function worthShowing(groups) {
  const [first, ...rest] = groups.filter(({ hits }) => hits.length)
    .sort((a, b) => a.fit - b.fit || b.plainness - a.plainness || b.holds - a.holds);
  // One word in common is mere chance, where another group has more.
  const isChance = ({ fit, holds, plainness }) =>
    holds < 2 &&
    (fit > first.fit || holds < first.holds || fit === FIT.partial && plainness < first.plainness);
  return first ? [first, ...rest.filter((group) => !isChance(group))] : [];
}

async function passages(q) {
  const found = await findPassages(q);
  const hits = found.matches.slice(0, MOST_PASSAGES)
    .map((match) => hit(addressOf(match), match.title, excerpt(match)));
  return { ...found, title: "In the book", hits, plainness: found.isHeading ? 2 : 0 };
}

const races = (q) =>
  entries("races", "Races", q, ({ id, via }) => [id.slice(0, 4), via && `: ${via}`]);
const counties = (q) =>
  entries("counties", "Counties", q, ({ via }) => via ? [`Includes ${via}`] : []);

async function entries(folder, title, q, detail) {
  const found = await findNames(folder, q), page = new URL(`chapters/${folder}.html`, root);
  const hits = found.matches.slice(0, MOST_ENTRIES)
    .map((match) => hit(`${page}#${match.id}`, match.title, detail(match)));
  if (found.matches.length > MOST_ENTRIES) {
    hits.push(hit(`${page}?${new URLSearchParams({ q })}`, `All ${found.matches.length}`, []));
  }
  return { ...found, title, hits, plainness: meant(found.matches) ? 1 : 0 };
}

const hit = (href, title, detail) =>
  element("li", {}, element("a", { href }, title), element("small", {}, ...detail));
