// The pages can be read without any of this. Each part is fetched only by a page that uses it.

import { enliven } from "./figures.js";

document.querySelectorAll(".chart img").forEach(enliven);
// Wide equations and code scroll, so the keyboard must be able to reach them.
for (const wide of document.querySelectorAll("math[display=block], div.sourceCode")) {
  wide.tabIndex = 0;
}

const tools = { ".explorer": "./explorer.js", ".what-if": "./what-if.js" };
for (const [selector, module] of Object.entries(tools)) {
  const panel = document.querySelector(selector);
  if (panel) {
    await (await import(module)).start(panel);
    document.querySelector(".without-script").hidden = true;
  }
}
