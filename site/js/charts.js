// Charts that change in the browser are specified in Python, and drawn by the site's own Vega.

import { siteData } from "./dom.js";

export async function draw(container, spec, datasets = {}, signals = {}) {
  container.setAttribute("aria-hidden", "true"); // Its parent describes the whole chart.
  await import(siteData("vega.js"));
  const params = spec.params?.map((param) => ({
    ...param,
    value: signals[param.name] ?? param.value,
  }));
  const filled = { ...spec, params, datasets: { ...spec.datasets, ...datasets } };
  const options = { actions: false, renderer: "svg", mode: "vega-lite", config: { aria: false } };
  return (await globalThis.vegaEmbed(container, filled, options)).view;
}
