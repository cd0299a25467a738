// The pages can be read without any of this. Each part is fetched only by a page that uses it.

import { enliven } from "./figures.js";

document.querySelectorAll(".chart img").forEach(enliven);

const tools = { ".explorer": "./explorer.js", ".what-if": "./what-if.js" };
for (const [selector, module] of Object.entries(tools)) {
  const panel = document.querySelector(selector);
  if (panel) {
    await (await import(module)).start(panel);
    document.querySelector(".without-script").hidden = true;
  }
}
