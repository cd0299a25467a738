// A table too wide for the screen is rearranged, so that no column hides beyond its edge.

// In turn: each row's name on a line above its cells; then cells that wrap, each under its heading.
const LAYOUTS = ["stacked", "labelled"];
const widths = new WeakMap();

function fit(frame) {
  if (widths.get(frame) === frame.clientWidth) return;
  const table = frame.querySelector("table");
  const headings = [...table.rows[0].cells].map((cell) => cell.textContent);
  const overflows = () => frame.scrollWidth > frame.clientWidth;
  frame.style.setProperty("--columns", headings.length - 1);
  delete frame.dataset.layout;
  for (const layout of LAYOUTS) if (overflows()) frame.dataset.layout = layout;
  if (frame.dataset.layout) {
    for (const cell of table.querySelectorAll("td")) cell.dataset.label = headings[cell.cellIndex];
  }
  widths.set(frame, frame.clientWidth);
}

export async function fitTables() {
  await document.fonts.ready;
  // A change of layout is itself a change of size, which must wait for the next frame.
  const observer = new ResizeObserver((changes) =>
    requestAnimationFrame(() => changes.forEach(({ target }) => fit(target)))
  );
  for (const frame of document.querySelectorAll(".table-scroll")) {
    fit(frame);
    observer.observe(frame);
  }
}
