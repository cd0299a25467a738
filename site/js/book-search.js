// Search across the book. It reads the pages themselves, once a reader asks, so it has no index to
// build or to go stale.

import { fill, follow, go, query } from "./address.js";
import { element, FAILED, load, loadJson, root } from "./dom.js";
import { search, words } from "./search.js";

const MOST_SECTIONS = 25, MOST_ENTRIES = 5, CONTEXT = 90;
const EXPLORERS = { races: "Races", counties: "Counties" };

export function start(panel) {
  const [form, status, found] = ["form", "[role=status]", ".found"].map((selector) =>
    panel.querySelector(selector)
  );
  let book;
  form.addEventListener("input", () => go({ q: form.q.value }, { replace: true }));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    found.querySelector("a")?.focus();
  });
  return follow(async () => {
    fill(form);
    const q = form.q.value.trim();
    status.textContent = q && "Searching…";
    if (!q) return found.replaceChildren();
    const { sections, explorers, failed } = await (book ??= read());
    if (q !== query().get("q")?.trim()) return;
    const listed = explorers.map((each) => [EXPLORERS[each.folder], entryHits(each, q)]);
    const written = ["In the book", sectionHits(sections, q)];
    // "R-hat" is a term before it is the start of a candidate's name.
    const isHeading = sections.some(({ own }) => own === ` ${spaced(q)}`);
    const groups = (isHeading ? [written, ...listed] : [...listed, written])
      .filter(([, hits]) => hits.length);
    found.replaceChildren(
      ...groups.flatMap(([title, hits]) => [element("h2", {}, title), element("ul", {}, ...hits)]),
    );
    const nothing = groups.length ? "" : "Nothing matches. Try fewer words.";
    status.textContent = failed ? `Part of the book is missing. ${FAILED}` : nothing;
  });
}

async function read() {
  let failed = false;
  const all = async (tasks) =>
    (await Promise.all(tasks.map((task) => task.catch(() => (failed = true, []))))).flat();
  const chapters = document.querySelectorAll("#quarto-sidebar a.sidebar-link[href]");
  const [sections, explorers] = await Promise.all([
    all([...new Set([...chapters].map((link) => link.href))].map(sectionsOf)),
    all(
      Object.keys(EXPLORERS).map(async (folder) => ({
        folder,
        ...await loadJson(`${folder}/index.json`),
      })),
    ),
  ]);
  return { sections, explorers, failed };
}

/** Each heading's own text, and each term of the glossary. */
async function sectionsOf(address) {
  const html = await (await load(address)).text();
  const main = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  const unread =
    ".masthead, .tool, .without-script, .replay, .dense, .sourceCode, summary, math, " +
    "nav, script, .header-section-number, .chapter-number";
  for (const node of main.querySelectorAll(unread)) node.remove();
  const chapter = titleOf(main.querySelector("h1"));
  const sections = [];
  for (const part of [main, ...main.querySelectorAll("section[id], dt")].reverse()) {
    const isTerm = part.matches("dt");
    const body = isTerm ? part.nextElementSibling : part;
    const heading = isTerm ? part : part.querySelector("h1, h2, h3, h4");
    const title = heading ? titleOf(heading) : chapter;
    // Only the glossary's terms have addresses of their own.
    const id = ((isTerm && part.querySelector("[id]")) || part.closest("section[id]"))?.id;
    heading?.remove();
    body.remove();
    const text = body.textContent.replace(/\s+/g, " ");
    const [own, held] = [title, text].map((words) => ` ${spaced(words)}`);
    sections.unshift({ chapter, title, text, own, held, href: id ? `${address}#${id}` : address });
  }
  return sections;
}

const titleOf = (heading) => heading.textContent.trim().replace(/^Appendix\s\w+\s—\s/, "");
const spaced = (text) => words(text.replace(/\brun-off/gi, "runoff")).join(" ");

function sectionHits(sections, q) {
  const wanted = spaced(q.replace(/^(what|who) (is|are) (an? |the )?/i, "")).match(/\S+/g) ?? [];
  const phrase = wanted.join(" ");
  const times = (text, start) => text.split(` ${start}`).length - 1;
  const score = ({ own, held }) =>
    1000 * (times(own, phrase) + (own === ` ${phrase}`)) + 20 * times(held, phrase) +
    times(held, wanted[0]);
  return sections
    .filter(({ own, held }) =>
      wanted.length && wanted.every((word) => (own + held).includes(` ${word}`))
    )
    .sort((a, b) => score(b) - score(a))
    .slice(0, MOST_SECTIONS)
    .map(({ chapter, title, text, href }) => {
      const places = [q.toLowerCase(), ...wanted].map((part) => text.toLowerCase().indexOf(part));
      const from = text.lastIndexOf(
        " ",
        Math.max((places.find((at) => at >= 0) ?? 0) - CONTEXT, 0),
      ) + 1;
      const to = text.trimEnd().indexOf(" ", from + 2.5 * CONTEXT);
      const rest = to < 0 ? text.slice(from) : `${text.slice(from, to)}…`;
      const excerpt = `${from > 1 ? "…" : ""}${rest}`;
      return hit(href, title === chapter ? title : `${chapter}: ${title}`, text.trim() && excerpt);
    });
}

function entryHits({ folder, lists }, q) {
  const page = new URL(`chapters/${folder}.html`, root);
  return lists.flatMap(({ key, via, entries }) => {
    const matches = search(entries, q);
    const hits = matches.slice(0, MOST_ENTRIES).map(({ entry: { id, cells, names }, name }) =>
      hit(
        `${page}#${id}`,
        cells[0],
        via ? name !== names[0][0] && `${via} ${name}` : `${id.slice(0, 4)}: ${cells[1]}`,
      )
    );
    const rest = `${page}?${new URLSearchParams(key ? { q, year: key } : { q })}`;
    return matches.length > MOST_ENTRIES
      ? [...hits, hit(rest, `All ${matches.length}${key && ` in ${key}`}`)]
      : hits;
  });
}

const hit = (href, title, detail) =>
  element("li", {}, element("a", { href }, title), detail && element("small", {}, detail));
