// Static charts gain hover text and links once they are put in the page itself.

import { element, load, root } from "./dom.js";

const MOST_ZOOM = 27;
const tip = element("div", { class: "tip", hidden: "" });
document.body.append(tip);

export function enliven(image) {
  // Only the image that suits the screen is loaded, and only as the reader nears it.
  if (image.complete && image.naturalWidth) inline(image);
  else image.addEventListener("load", () => inline(image), { once: true });
}

async function inline(image) {
  const text = await (await load(image.src)).text();
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  // Clip paths and gradients are numbered afresh in each file, so two charts would share ids.
  if (svg.querySelector("[id]")) renameIds(svg, image.src.split("/").pop());
  svg.setAttribute("class", image.className);
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", image.alt);
  svg.addEventListener("pointermove", (event) => event.pointerType === "mouse" && describe(event));
  svg.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && hide());
  svg.addEventListener("pointerup", choose);
  image.replaceWith(svg);
  const isMap = svg.querySelector("[data-tip]") && !svg.querySelector(".role-axis");
  if (isMap) addZoom(svg);
}

/** Counties and House seats are too small for a finger. The frame keeps its size, and scrolls. */
function addZoom(svg) {
  const frame = element("div", { class: "zoom-frame", tabindex: "0" });
  const { width, height } = svg.viewBox.baseVal;
  frame.style.cssText = `aspect-ratio: ${width} / ${height}; max-width: ${width}px`;
  let zoom = 1;
  function by(factor) {
    const step = Math.min(Math.max(zoom * factor, 1), MOST_ZOOM) / zoom;
    const [across, down] = [frame.clientWidth / 2, frame.clientHeight / 2];
    const [x, y] = [frame.scrollLeft + across, frame.scrollTop + down];
    zoom *= step;
    svg.style.width = `${100 * zoom}%`;
    frame.classList.toggle("zoomed", zoom > 1);
    frame.scrollTo(x * step - across, y * step - down);
  }
  const buttons = Object.entries({ "Zoom in": 3, "Zoom out": 1 / 3 }).map(([name, factor]) =>
    element("button", { onclick: () => by(factor) }, name)
  );
  svg.replaceWith(element("div", { class: `zoom ${svg.classList}` }, frame, ...buttons));
  frame.append(svg);
  frame.addEventListener("scroll", hide);
}

function renameIds(svg, prefix) {
  for (const node of svg.querySelectorAll("[id]")) node.id = prefix + node.id;
  for (const { href } of svg.querySelectorAll("use")) {
    href.baseVal = href.baseVal.replace("#", `#${prefix}`);
  }
  for (const name of ["clip-path", "fill", "stroke"]) {
    for (const node of svg.querySelectorAll(`[${name}^="url(#"]`)) {
      node.setAttribute(name, node.getAttribute(name).replace("#", `#${prefix}`));
    }
  }
}

function hide() {
  tip.hidden = true;
}

/** A mark's tip is lines parted by "; ", and then perhaps "|" and an address. */
function read(event) {
  const [text, address] = event.target.dataset.tip?.split("|") ?? [];
  return { lines: text?.split("; "), href: address && new URL(address, root) };
}

function describe(event, withLink = false) {
  const { lines, href } = read(event);
  tip.hidden = !lines;
  if (!lines) return;
  tip.replaceChildren(...lines.map((line) => element("div", {}, line)));
  if (withLink && href) tip.append(element("a", { href }, "See more"));
  tip.style.left = "0";
  const furthest = document.documentElement.clientWidth - tip.offsetWidth - 8;
  tip.style.left = `${Math.max(Math.min(event.pageX + 12, furthest), 8)}px`;
  tip.style.top = `${event.pageY + 22}px`;
}

/** A finger cannot hover, so a tap shows the figures and offers the link. */
function choose(event) {
  const { href } = read(event);
  if (event.pointerType !== "mouse") describe(event, true);
  else if (href && event.button === 0) location.assign(href);
}

document.addEventListener("pointerdown", (event) => tip.contains(event.target) || hide());
document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
addEventListener("popstate", hide);
