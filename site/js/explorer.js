// A searchable, sortable list whose entries each have a page at their own #address.

import { fill, follow, go, isArrival, modernise, query, watch } from "./address.js";
import { element, FAILED, linkList, loadJson, NEAREST } from "./dom.js";
import { findNames, meant } from "./names.js";
import { showPage } from "./page.js";
import { best, FIT } from "./search.js";
import { count } from "./words.js";

const FIRST_ROWS = 20, MOST_NAMED = 3;

export async function start(panel) {
  const { folder } = panel.dataset;
  const index = await loadJson(`${folder}/index.json`), { lists } = index;
  const [article, form, status, others, head, body, more] = [
    ".entry",
    "form",
    "[role=status]",
    ".other-years",
    ".results thead tr",
    ".results tbody",
    ".more",
  ].map((selector) => panel.querySelector(selector));
  const pages = new Map(
    lists.flatMap((list) => list.entries.map((entry) => [entry.id, { list, entry }])),
  );
  const opened = () => pages.get(location.hash.slice(1));
  let latest, shownHash;

  /** The `list` is the chosen year's, unless another answers the search better. */
  async function matching() {
    const { q, group, year } = Object.fromEntries(new FormData(form));
    const chosen = lists.find(({ key }) => key === year) ?? lists[0];
    const isWanted = (id) => !group || pages.get(id).entry.group === group;
    if (!q.trim()) {
      return { list: chosen, matches: chosen.entries.filter(({ id }) => isWanted(id)), rest: [] };
    }
    const { fit, matches, failed } = await findNames(folder, q, isWanted)
      .catch(() => ({ matches: [], failed: true }));
    const listOf = ({ id }) => pages.get(id).list;
    const likeliest = best(matches, ({ named }) => named).map(listOf);
    const list = likeliest.includes(chosen) ? chosen : likeliest[0] ?? chosen;
    const { here = [], rest = [] } = Object.groupBy(
      matches,
      (match) => listOf(match) === list ? "here" : "rest",
    );
    const elsewhere = list !== chosen, answer = meant([...here, ...rest]);
    return { list, matches: here, rest, fit, failed, elsewhere, answer };
  }

  /** A change to the list names its year, so that the link keeps its meaning. */
  const change = (changes, options) => go({ year: form.year?.value, ...changes }, options);

  async function render() {
    if (form.year) modernise(["group", "sort", "rows"]);
    fill(form);
    if (form.year && opened()) form.year.value = opened().list.key;
    const mine = latest = matching(), found = await mine;
    if (mine !== latest) return;
    showList(found);
    if (form.year) panel.querySelector(".replay").hidden = (opened() ?? found).list === lists[0];
    if (shownHash === location.hash) return;
    shownHash = location.hash;
    return showPage(article, opened()?.entry, folder, index);
  }

  function showList(found) {
    const { list, matches, rest } = found;
    const sort = Number(query().get("sort")) || 0; // a column from 1, and minus for descending
    const key = ({ id }) => pages.get(id).entry.order[Math.abs(sort) - 1];
    const shown = matches.toSorted((a, b) => sort * compare(key(a), key(b)))
      .slice(0, Math.max(Number(query().get("rows")) || 0, FIRST_ROWS));
    const focused = [...head.querySelectorAll("button")].indexOf(document.activeElement);
    head.replaceChildren(
      ...list.columns.map((name, column) => heading(name, column + 1, sort, change)),
    );
    head.querySelectorAll("button")[focused]?.focus();
    body.replaceChildren(
      ...shown.map(({ id, via }) => row(pages.get(id).entry, via && `${list.via} ${via}`)),
    );
    status.textContent = progress(found, shown.length);
    const byYear = Map.groupBy(rest, ({ id }) => pages.get(id).list.key);
    others.replaceChildren(...[...byYear].map(([year, its]) => otherYear(year, its)));
    more.hidden = shown.length === matches.length;
  }

  /** Even an entry that is open is opened again, which brings it into view. */
  function open(id, replace = false) {
    shownHash = undefined;
    return go({}, { hash: id, replace });
  }

  watch(form, async (changes, options) => {
    // Another year's entry is closed, and the list takes its place.
    const closes = "year" in changes && opened();
    await change({ ...changes, rows: "" }, closes ? { ...options, hash: "" } : options);
    if (closes) form.scrollIntoView({ block: "nearest", behavior: "instant" });
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { answer } = await latest;
    if (answer) open(answer.id);
    else body.querySelector("a")?.focus();
  });
  // The list that a reader goes back to is that of the entry's year.
  article.addEventListener("click", ({ target }) => {
    if (target.matches(".back")) change({}, { replace: true });
  });
  more.addEventListener("click", async () => {
    const before = body.rows.length;
    await change({ rows: 6 * before }, { replace: true });
    body.rows[before].querySelector("a").focus();
  });
  body.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(link.hash.slice(1));
  });

  await follow(render);
  // A search from another page goes straight to its answer, unless that is only a guess.
  if (isArrival && !location.hash && form.q.value) {
    const { answer, fit } = await latest;
    if (answer && fit <= FIT.begun) await open(answer.id, true);
    else (body.querySelector("a") ?? form.q).focus();
  }
}

function progress({ list, matches, fit, failed, elsewhere }, shown) {
  if (failed) return FAILED;
  if (!matches.length) return "Nothing matches. Try other words, or the name of a state.";
  const showing = `Showing ${count(shown)} of ${count(matches.length)}`;
  const where = elsewhere ? `${showing}, in ${list.key}` : showing;
  return fit > FIT.begun ? `${NEAREST} ${where}` : where;
}

function otherYear(year, matches) {
  const search = new URLSearchParams({ ...Object.fromEntries(query()), year });
  const links = matches.length > MOST_NAMED
    ? [element("a", { href: `?${search}` }, `${count(matches.length)} more`)]
    : matches.map(({ id, title }) => element("a", { href: `#${id}` }, title));
  return linkList(`Also in ${year}:`, links);
}

const compare = (a, b) => (a > b) - (a < b);

function heading(name, column, sort, change) {
  const onclick = () => change({ sort: sort === column ? -column : column }, { replace: true });
  const order = Math.abs(sort) === column ? sort > 0 ? "ascending" : "descending" : "none";
  return element("th", { scope: "col", "aria-sort": order }, element("button", { onclick }, name));
}

function row({ id, band, cells: [title, ...rest] }, via) {
  const cells = rest.map((text, column) =>
    element(
      "td",
      {},
      band && column === 1 ? element("span", { class: `odds ${band}` }, text) : text,
    )
  );
  const link = element("a", { href: `#${id}` }, title);
  // A race's row names most of its people already.
  const isNews = via && !rest[0].includes(via.trim());
  return element("tr", {}, element("td", {}, link, isNews && element("small", {}, via)), ...cells);
}
