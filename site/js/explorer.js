// A searchable, sortable list whose entries each have a page at their own #address.

import { fill, follow, go, query } from "./address.js";
import { element, loadJson } from "./dom.js";
import { showPage } from "./page.js";
import { meant, search } from "./search.js";
import { count } from "./words.js";

const FIRST_ROWS = 20;

export async function start(panel) {
  const { folder } = panel.dataset;
  const { lists, charts } = await loadJson(`${folder}/index.json`);
  const [article, form, status, head, body, more] = [
    ".entry",
    "form",
    "[role=status]",
    ".results thead tr",
    ".results tbody",
    ".more",
  ].map((selector) => panel.querySelector(selector));
  const pages = new Map(
    lists.flatMap((list) => list.entries.map((entry) => [`#${entry.id}`, { list, entry }])),
  );
  let found, shownHash;

  /** What the chosen year lacks is looked for in the others. */
  function matching() {
    const { q, group, year } = Object.fromEntries(new FormData(form));
    const chosen = lists.find(({ key }) => key === year) ?? lists[0];
    for (const list of new Set([chosen, ...lists])) {
      const matches = search(list.entries.filter((entry) => !group || entry.group === group), q);
      if (matches.length) return { list, matches, elsewhere: list !== chosen };
    }
    return { list: chosen, matches: [] };
  }

  function render() {
    fill(form, { year: pages.get(location.hash)?.list.key });
    const { list, matches, elsewhere } = matching();
    found = matches;
    const sort = Number(query().get("sort")) || 0; // a column from 1, and minus for descending
    const key = ({ entry }) => entry.order[Math.abs(sort) - 1];
    const shown = matches.toSorted((a, b) => sort * compare(key(a), key(b)))
      .slice(0, Math.max(Number(query().get("rows")) || 0, FIRST_ROWS));
    const focused = [...head.querySelectorAll("button")].indexOf(document.activeElement);
    head.replaceChildren(...list.columns.map((name, column) => heading(name, column + 1, sort)));
    head.querySelectorAll("button")[focused]?.focus();
    body.replaceChildren(...shown.map((match) => row(match, list.via)));
    status.textContent = matches.length
      ? `Showing ${count(shown.length)} of ${count(matches.length)}${
        elsewhere ? `, in ${list.key}` : ""
      }`
      : "Nothing matches. Try fewer words, or the name of a state.";
    more.hidden = shown.length === matches.length;

    if (shownHash === location.hash) return;
    shownHash = location.hash;
    return showPage(article, pages.get(location.hash), folder, charts);
  }

  /** Even an entry that is open is opened again, which brings it into view. */
  function open(hash, replace = false) {
    shownHash = undefined;
    return go({}, { hash, replace });
  }

  form.addEventListener("input", ({ target }) => {
    go({ [target.name]: target.value, rows: "" }, { replace: target.name === "q" });
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (meant(found)) open(meant(found).id);
    else body.querySelector("a")?.focus();
  });
  // The list that a reader goes back to is that of the entry's year.
  article.addEventListener("click", ({ target }) => {
    const isOther = form.year?.selectedIndex > 0;
    if (target.matches(".back") && isOther) go({ year: form.year.value }, { replace: true });
  });
  more.addEventListener("click", () => go({ rows: 6 * body.rows.length }, { replace: true }));
  body.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(link.hash);
  });

  await follow(render);
  // A search from another page with one answer goes straight to it.
  const [arrival] = performance.getEntriesByType("navigation");
  if (arrival.type === "navigate" && !location.hash && meant(found)) {
    await open(meant(found).id, true);
  }
}

const compare = (a, b) => (a > b) - (a < b);

function heading(name, column, sort) {
  const onclick = () => go({ sort: sort === column ? -column : column }, { replace: true });
  const order = Math.abs(sort) === column ? sort > 0 ? "ascending" : "descending" : "none";
  return element("th", { scope: "col", "aria-sort": order }, element("button", { onclick }, name));
}

function row({ entry: { id, band, names, cells: [title, ...rest] }, name }, via) {
  const cells = rest.map((text, column) =>
    element(
      "td",
      {},
      band && column === 1 ? element("span", { class: `odds ${band}` }, text) : text,
    )
  );
  const other = via && name && name !== names[0][0] && element("small", {}, `${via} ${name}`);
  const link = element("a", { href: `#${id}` }, title);
  return element("tr", {}, element("td", {}, link, other), ...cells);
}
