// The pages can be read without any of this. Each part is fetched only by a page that uses it.

import { query } from "./address.js";
import { element, FAILED, root, warning } from "./dom.js";
import { enliven } from "./figures.js";
import { land } from "./landing.js";
import { fitTables } from "./tables.js";

const main = document.querySelector("main");
main.tabIndex = -1;
main.style.outline = "none";
function skip(event) {
  event.preventDefault(); // The address belongs to the page's tool.
  main.focus();
}
document.body.prepend(
  element("a", { class: "skip", href: `#${main.id}`, onclick: skip }, "Skip to the content"),
);
document.querySelector(".masthead form")?.setAttribute(
  "action",
  new URL("chapters/glossary.html", root),
);

document.querySelectorAll(".chart img").forEach(enliven);
// Wide equations and code scroll, so the keyboard must be able to reach them.
for (const wide of document.querySelectorAll("math[display=block], div.sourceCode")) {
  wide.tabIndex = 0;
}

const fitted = fitTables();

const panel = document.querySelector(".tool");
if (panel) {
  try {
    await (await import(`./${panel.dataset.tool}.js`)).start(panel);
  } catch (error) {
    panel.replaceChildren(warning(FAILED));
    console.error(error);
  }
  panel.classList.add("ready");
}

if (query().has("passage")) {
  await fitted;
  land(query().get("passage"));
}
