// One race's or county's page: a summary, and then its tables and charts.

import { draw } from "./charts.js";
import { element, loadJson, oddsBar } from "./dom.js";

const listTitle = document.title;
let latest;
let views = [];

export async function showPage(article, entry, folder, charts) {
  latest = entry;
  const page = entry && (await loadJson(`${folder}/${entry.state}.json`))[entry.id];
  if (latest !== entry) return;
  for (const view of views.splice(0)) view.finalize();
  article.hidden = !entry;
  document.title = entry ? `${entry.cells[0]} – ${listTitle}` : listTitle;
  if (!entry) return;

  const heading = element("h2", { tabindex: "-1" }, entry.cells[0]);
  const sections = page.blocks.map((block) => block.chart ? figure(block) : table(block));
  article.replaceChildren(
    element("a", { href: "#find", class: "back" }, "Back to the list"),
    heading,
    element("p", { class: "standfirst" }, page.summary),
    ...sections,
  );
  article.scrollIntoView({ behavior: "instant" });
  heading.focus({ preventScroll: true });
  views = await Promise.all(
    page.blocks.flatMap(({ chart, data }, place) =>
      chart ? draw(sections[place].querySelector(".live"), charts[chart], data, page.signals) : []
    ),
  );
}

const smallPrint = (note) => note && element("p", { class: "note" }, note);

function figure({ title, alt, note }) {
  const picture = element(
    "div",
    { role: "img", "aria-label": alt },
    element("div", { class: "live" }),
  );
  const caption = element("figcaption", {}, title);
  return element("figure", { class: "chart" }, caption, picture, smallPrint(note));
}

function table({ title, columns, rows, note, bar }) {
  const head = element("tr", {}, ...columns.map((name) => element("th", { scope: "col" }, name)));
  const body = rows.map((cells) => element("tr", {}, ...cells.map(cell)));
  return element(
    "div",
    { class: "data-table" },
    title && element("h3", {}, title),
    bar && oddsBar(bar),
    element("table", {}, element("thead", {}, head), element("tbody", {}, ...body)),
    smallPrint(note),
  );
}

function cell(text) {
  const [main, detail] = text.split("\n");
  return element("td", {}, main, detail && element("small", {}, detail));
}
