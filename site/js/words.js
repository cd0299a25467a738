// The wording of display/words.py, for figures that are worked out in the browser.

export function outOf100(chance) {
  const whole = Math.floor(100 * chance + 0.5);
  if (whole > 99) return "over 99";
  return whole < 1 ? "under 1" : `${whole}`;
}

export const in100 = (chance) => `${outOf100(chance)} in 100`;
export const count = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;

export function margin(share, [demSide, repSide] = ["D", "R"]) {
  const lead = Math.round(200 * share - 100);
  return lead ? `${lead > 0 ? demSide : repSide}+${Math.abs(lead)}` : "Even";
}

/** For a chance too small to give in 100. */
export const oneIn = (chance) => `about 1 in ${count(Number((1 / chance).toPrecision(1)))}`;
