// One race's or county's page: a summary, and then its tables and charts.

import { draw } from "./charts.js";
import { element, FAILED, linkList, loadJson, oddsBar, warning } from "./dom.js";

const FIRST_ROWS = 10, LONG_TABLE = 15;
const listTitle = document.title;
let latest;
const views = [];

/** `entry` is the one that the address names, if any. */
export async function showPage(article, entry, folder, { charts, digits }) {
  const asked = latest = {};
  for (const view of views.splice(0)) view.finalize();
  document.title = entry ? `${entry.cells[0]} – ${listTitle}` : listTitle;
  article.hidden = !entry && (!location.hash || document.getElementById(location.hash.slice(1)));
  if (article.hidden) return article.replaceChildren();
  if (!entry) return article.replaceChildren(warning("Nothing has this address. Try a search."));

  const heading = element("h2", { tabindex: "-1" }, entry.cells[0]);
  const back = element("a", { href: "#find", class: "back" }, "Back to the list");
  article.replaceChildren(back, heading);
  try {
    const page = (await loadJson(`${folder}/pages/${entry.id.slice(0, digits)}.json`))[entry.id];
    if (latest !== asked) return;
    const sections = page.blocks.map(section);
    const links = page.related.map((link) => linked(...link));
    const [opening, rest] = page.summary.split("\n");
    article.append(
      element("p", { class: "note when" }, page.dateline),
      element("p", { class: "standfirst" }, opening),
    );
    if (rest) article.append(element("p", {}, rest));
    if (links.length) article.append(linkList("See also:", links));
    article.append(...sections);
    article.scrollIntoView({ behavior: "instant" });
    heading.focus({ preventScroll: true });
    const drawn = page.blocks.flatMap((block, place) =>
      block.chart ? enliven(sections[place], charts[block.chart], block, page.signals) : []
    );
    views.push(...await Promise.all(drawn));
  } catch {
    if (latest !== asked) return;
    article.append(warning(FAILED));
    article.scrollIntoView({ behavior: "instant" });
  }
}

function section(block) {
  if (block.chart) return figure(block);
  return block.news ? news(block) : table(block);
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

/** A map has its `height` as a part of its width, and a button for each of its `views`. */
function enliven(figure, spec, { data, height, views }, signals) {
  const frame = figure.querySelector(".live");
  if (height) spec = { ...spec, height: Math.min(spec.height, height * frame.clientWidth) };
  const drawn = draw(frame, spec, data, signals);
  if (!views) return drawn;
  const buttons = views.map((name, place) =>
    element("button", { "aria-pressed": place === 0, onclick: () => choose(name) }, name)
  );
  async function choose(name) {
    for (const button of buttons) button.ariaPressed = button.textContent === name;
    (await drawn).signal("view", name).runAsync();
  }
  frame.parentNode.before(element("div", { class: "views" }, ...buttons));
  return drawn;
}

function news({ title, news }) {
  const items = news.map(([headline, day, note, source]) =>
    element(
      "li",
      {},
      element("b", {}, headline),
      note && element("div", {}, note),
      element("small", {}, day, source && " · Source: ", linked(...[source].flat())),
    )
  );
  const list = element("ul", { class: "news" }, ...items);
  return element("div", { class: "data-table" }, element("h3", {}, title), list);
}

const linked = (text, href) => href ? element("a", { href }, text) : text;

function table({ title, text, columns, rows, note, bar, sheet }) {
  const head = element("tr", {}, ...columns.map((name) => element("th", { scope: "col" }, name)));
  const body = rows.map((cells) => element("tr", {}, ...cells.map(cell)));
  const block = element(
    "div",
    { class: sheet ? "data-table sheet" : "data-table" },
    title && element("h3", {}, title),
    text && element("p", {}, text),
    bar && oddsBar(bar),
    element("table", {}, element("thead", {}, head), element("tbody", {}, ...body)),
    smallPrint(note),
  );
  if (rows.length > LONG_TABLE) shorten(block, body);
  if (sheet) {
    block.append(element("button", { onclick: () => printAlone(block, body) }, "Print this table"));
  }
  return block;
}

/** On a screen. Paper has every row. */
function shorten(block, rows) {
  for (const row of rows.slice(FIRST_ROWS)) row.classList.add("spare");
  function onclick() {
    for (const row of rows) row.classList.remove("spare");
    rows[FIRST_ROWS].tabIndex = -1;
    rows[FIRST_ROWS].focus({ preventScroll: true });
    button.remove();
  }
  const button = element("button", { onclick }, `Show all ${rows.length}`);
  block.append(button);
}

/** In the order of the alphabet, since paper cannot be searched. */
function printAlone(block, rows) {
  const body = block.querySelector("tbody");
  body.append(...rows.toSorted((a, b) => a.textContent.localeCompare(b.textContent)));
  block.classList.add("alone");
  addEventListener("afterprint", () => {
    block.classList.remove("alone");
    body.append(...rows);
  }, { once: true });
  print();
}

/** As explorer.Cell: text with a second line set small, and perhaps an address for the first. */
function cell(content) {
  const [text, href] = [content].flat(), [main, ...details] = text.split("\n");
  const detail = details.length && element("small", {}, details.join(" "));
  return element("td", {}, linked(main, href), detail);
}
