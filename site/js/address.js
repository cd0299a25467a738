// A tool keeps all its state in the address and draws itself from nothing else, so that Back,
// Forward, a reload and a copied link always agree with the page.

let draw;

/** The reader followed a link here, and did not reload the page or come back to it. */
export const isArrival = performance.getEntriesByType("navigation")[0].type === "navigate";

export const query = () => new URLSearchParams(location.search);

// Races that have changed their ids.
const RENAMED = /2028(?=-senate-MN-special)/g;
// The first links named no year, and meant this one. Every link that a tool now makes names its own.
const FIRST_YEAR = "2026";

/** Rewrites an older link as today's. One with a race names its year; else any of `keys` dates it. */
export function modernise(keys) {
  const address = new URL(location.href.replace(RENAMED, "2027")), params = address.searchParams;
  const raceYear = parseInt([address.hash.slice(1), ...params.keys()].find(isRace));
  if (!params.has("year") && keys.some((key) => params.has(key))) {
    params.set("year", raceYear + raceYear % 2 || FIRST_YEAR);
  }
  if (address.href !== location.href) history.replaceState(null, "", address);
}

export const isRace = (key) => /^\d{4}-/.test(key);

/** `render` is called now and at each change of address. */
export function follow(render) {
  draw = render;
  addEventListener("popstate", () => render());
  return render();
}

/** An empty value drops its key. */
export function go(changes, { hash = location.hash, replace = false } = {}) {
  const params = query();
  for (const [key, value] of Object.entries(changes)) {
    if (value) params.set(key, value);
    else params.delete(key);
  }
  const address = Object.assign(new URL(location), { search: params, hash });
  history[replace || address.href === location.href ? "replaceState" : "pushState"](
    null,
    "",
    address,
  );
  return draw();
}

/** Calls `change` as `go`, for each edit. Back skips each letter typed and each step of an arrow key. */
export function watch(form, change) {
  let lastEdited;
  const forget = () => lastEdited = undefined;
  form.addEventListener("pointerdown", forget);
  form.addEventListener("focusout", forget);
  addEventListener("popstate", forget);
  form.addEventListener("input", ({ target }) => {
    const replace = target.type === "search" || target === lastEdited;
    lastEdited = target;
    const isAtRest = target.type === "range" && target.value === target.defaultValue;
    change({ [target.name]: isAtRest ? "" : target.value }, { replace });
  });
}

/** Sets each of a form's fields from the address. */
export function fill(form, usual = {}) {
  for (const field of form.querySelectorAll("[name]")) {
    const value = query().get(field.name) ?? usual[field.name] ?? field.defaultValue ?? "";
    if (field.value !== value) field.value = value;
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
}
