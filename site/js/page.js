// One race's or county's page: a summary, and then its tables and charts.

import { draw } from "./charts.js";
import { element, FAILED, linkList, loadJson, oddsBar, warning } from "./dom.js";

const listTitle = document.title;
let latest;
const views = [];

/** `found` is the entry that the address names, with its list, if there is one. */
export async function showPage(article, found, folder, charts) {
  const asked = latest = {};
  for (const view of views.splice(0)) view.finalize();
  const { list, entry } = found ?? {};
  document.title = entry ? `${entry.cells[0]} – ${listTitle}` : listTitle;
  article.hidden = !entry && (!location.hash || document.getElementById(location.hash.slice(1)));
  if (article.hidden) return article.replaceChildren();
  if (!entry) return article.replaceChildren(warning("Nothing has this address. Try a search."));

  const heading = element("h2", { tabindex: "-1" }, entry.cells[0]);
  article.replaceChildren(
    element("a", { href: "#find", class: "back" }, "Back to the list"),
    element("p", { class: "note" }, list.key && `The election of ${entry.id.slice(0, 4)}`),
    heading,
  );
  try {
    const page = (await loadJson(`${folder}/${list.key}${entry.state}.json`))[entry.id];
    if (latest !== asked) return;
    const sections = page.blocks.map((block) => block.chart ? figure(block) : table(block));
    const links = page.related.map(([id, name]) => element("a", { href: `#${id}` }, name));
    article.append(element("p", { class: "standfirst" }, page.summary));
    if (links.length) article.append(linkList("See also:", links));
    article.append(...sections);
    article.scrollIntoView({ behavior: "instant" });
    heading.focus({ preventScroll: true });
    const drawn = page.blocks.flatMap(({ chart, data }, place) =>
      chart ? draw(sections[place].querySelector(".live"), charts[chart], data, page.signals) : []
    );
    views.push(...await Promise.all(drawn));
  } catch {
    if (latest !== asked) return;
    article.append(warning(FAILED));
    article.scrollIntoView({ behavior: "instant" });
  }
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

function table({ title, text, columns, rows, note, bar }) {
  const head = element("tr", {}, ...columns.map((name) => element("th", { scope: "col" }, name)));
  const body = rows.map((cells) => element("tr", {}, ...cells.map(cell)));
  return element(
    "div",
    { class: "data-table" },
    title && element("h3", {}, title),
    text && element("p", {}, text),
    bar && oddsBar(bar),
    element("table", {}, element("thead", {}, head), element("tbody", {}, ...body)),
    smallPrint(note),
  );
}

function cell(text) {
  const [main, detail] = text.split("\n");
  return element("td", {}, main, detail && element("small", {}, detail));
}
