// Everything from data enters the page through `element`, and so only ever as text.

export const root = new URL("../../", import.meta.url);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

export const FAILED = "This did not load. Check your connection, and reload the page.";
export const NEAREST = "Nothing matches exactly. These are the nearest.";
export const warning = (text) => element("p", { class: "warning", role: "alert" }, text);

export const linkList = (label, links) =>
  element("p", { class: "note link-list" }, `${label} `, ...links.flatMap((link) => [link, " "]));

export async function load(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.status} for ${address}`);
  return response;
}

export const siteData = (path) => new URL(`generated/site/${path}`, root);
export const loadJson = async (path) => (await load(siteData(path))).json();

/** A bar split between parties, from pairs of a party's letter and its chance. */
export function oddsBar(parts) {
  const pieces = parts.map(([party, chance]) =>
    element("span", { class: `party-${party}`, style: `flex-grow: ${chance}` })
  );
  return element("div", { class: "odds-bar", "aria-hidden": "true" }, ...pieces);
}
