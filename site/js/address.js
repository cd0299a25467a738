// A tool keeps all its state in the address and draws itself from nothing else, so that Back,
// Forward, a reload and a copied link always agree with the page.

let draw;

/** The reader followed a link here, and did not reload the page or come back to it. */
export const isArrival = performance.getEntriesByType("navigation")[0].type === "navigate";

export const query = () => new URLSearchParams(location.search);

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
    change({ [target.name]: target.value }, { replace });
  });
}

/** Sets each of a form's fields from the address. */
export function fill(form, usual = {}) {
  for (const field of form.querySelectorAll("[name]")) {
    const value = query().get(field.name) ?? usual[field.name] ?? "";
    if (field.value !== value) field.value = value;
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
}
