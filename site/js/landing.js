// A link from the search names a passage by its opening words.

import { isArrival } from "./address.js";

const squeezed = (text) => text.replace(/\s/g, "");

/** As site/passages.py reads it: an equation without its TeX. */
function textOf(node) {
  const copy = node.cloneNode(true);
  for (const tex of copy.querySelectorAll("annotation")) tex.remove();
  return copy.textContent;
}

export function findPassage(opening, anchor) {
  const section = document.getElementById(anchor)?.closest("section") ??
    document.querySelector("main");
  return [...section.querySelectorAll("p, li, dd, tr, figcaption")]
    .find((node) => squeezed(textOf(node)).startsWith(squeezed(opening)));
}

/** If the page has changed since, the reader stays at the section's heading. */
export function land(opening) {
  const passage = findPassage(opening, decodeURIComponent(location.hash.slice(1)));
  if (!passage) return;
  passage.classList.add("sought");
  passage.closest("details")?.setAttribute("open", "");
  passage.closest(".callout-collapse")?.classList.add("show");
  if (!isArrival) return;
  passage.tabIndex = -1;
  passage.focus({ preventScroll: true });
  passage.scrollIntoView({ block: "center", behavior: "instant" });
}
