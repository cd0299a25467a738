// A searchable, sortable list whose entries each have a page at their own #address.

import { element, loadJson } from "./dom.js";
import { showPage } from "./page.js";
import { search, words } from "./search.js";

const FIRST_ROWS = 20;

export async function start(panel) {
  const folder = panel.dataset.folder;
  const index = await loadJson(`${folder}/index.json`);
  const entries = index.entries.map((entry) => ({
    ...entry,
    words: words(`${entry.cells[0]} ${entry.keywords}`),
  }));
  const [form, status, more] = ["form", "[role=status]", ".more"].map((selector) =>
    panel.querySelector(selector)
  );
  const view = { column: null, direction: 1, limit: FIRST_ROWS };

  function matching() {
    const group = form.elements.group?.value;
    const found = search(entries.filter((entry) => !group || entry.group === group), form.q.value);
    if (view.column === null) return found;
    const key = (entry) => entry.order[view.column];
    return found.toSorted((a, b) => view.direction * ((key(a) > key(b)) - (key(a) < key(b))));
  }

  function list() {
    const found = matching();
    panel.querySelector(".results tbody").replaceChildren(...found.slice(0, view.limit).map(row));
    const shown = Math.min(found.length, view.limit);
    status.textContent = found.length
      ? `Showing ${shown.toLocaleString("en")} of ${found.length.toLocaleString("en")}`
      : "Nothing matches. Try fewer words, or the name of a state.";
    more.hidden = shown === found.length;
  }

  function sortBy(column) {
    view.direction = view.column === column ? -view.direction : 1;
    view.column = column;
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[column].setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
    list();
  }

  function open() {
    const entry = entries.find(({ id }) => `#${id}` === location.hash);
    return showPage(panel.querySelector(".entry"), entry, folder, index.charts);
  }

  const headings = index.columns.map((name, column) =>
    element("th", { scope: "col" }, element("button", { onclick: () => sortBy(column) }, name))
  );
  panel.querySelector(".results thead tr").append(...headings);
  form.q.value = new URLSearchParams(location.search).get("q") ?? "";
  form.addEventListener("input", () => {
    view.limit = FIRST_ROWS;
    const query = form.q.value && `?${new URLSearchParams({ q: form.q.value })}`;
    history.replaceState(null, "", location.pathname + query + location.hash);
    list();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const found = matching();
    if (found.length === 1) location.hash = found[0].id;
  });
  more.addEventListener("click", () => {
    view.limit *= 6;
    list();
  });
  addEventListener("hashchange", open);

  panel.hidden = false;
  list();
  // A search from the front page with one answer goes straight to it.
  const [only, other] = matching();
  if (only && !other && !location.hash) history.replaceState(null, "", `#${only.id}`);
  await open();
}

function row({ id, band, cells: [name, ...rest] }) {
  const cells = rest.map((text, column) =>
    element(
      "td",
      {},
      band && column === 1 ? element("span", { class: `odds ${band}` }, text) : text,
    )
  );
  return element("tr", {}, element("td", {}, element("a", { href: `#${id}` }, name)), ...cells);
}
