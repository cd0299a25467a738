// Finding the book's passages, from the file that site/passages.py writes.

import { stemmer } from "../vendor/stemmer.js";
import { element, loadJson, root } from "./dom.js";
import { joined, Search, words } from "./search.js";

const OPTIONAL = new Set(
  "a an the of in on for to and or is are was do does what who why how it its we you".split(" "),
);
// The book's spelling is British, and most of its readers' is not. Both are brought to one.
const SPELLINGS = [
  [/(?<=...)our/, "or"],
  [/(?<=...[iy])z/, "s"],
  [/(?<=..)tre(?=s?$)/, "ter"],
  [/(?<=...)ense/, "ence"],
];
// In characters: what comes before the first match in an excerpt, all of it, and what finds it again.
const LEAD_IN = 70, EXCERPT = 230, OPENING = 60;

const stem = (word) => stemmer(SPELLINGS.reduce((text, rule) => text.replace(...rule), word));
const forms = (word) => [...new Set([word, stem(word)])];
const stems = (list) => list.map(stem).join(" ");

function terms(text) {
  const hyphenated = text.match(/\p{L}+(-\p{L}+)+/gu) ?? [];
  return [...words(text), ...hyphenated.flatMap((word) => joined(words(word)))];
}

let search;

/** As `findNames`. `isHeading` says that the first match is headed by just the words typed. */
export async function findPassages(query) {
  const { hits, fit, needed } = (await (search ??= load())).find(words(query));
  const phrase = stems(needed);
  const telling = (text) => words(text).filter((word) => !OPTIONAL.has(word));
  const ranked = hits.map((hit) => {
    const { heading, text, isTerm, isRow } = hit.document, headed = telling(heading);
    const isHeading = stems(headed) === phrase || stem(headed.join("")) === stem(needed.join(""));
    const hasPhrase = needed.length > 1 && stems(telling(text)).includes(phrase);
    const weight = (isTerm ? 2 : 1) * (isRow ? 0.5 : 1) * (hasPhrase ? 4 : 1);
    return { ...hit, isHeading, rank: isHeading ? 1 + isTerm : 0, score: weight * hit.score };
  }).sort((a, b) => b.rank - a.rank || b.score - a.score);
  const matches = ranked.map(({ document, terms }) => ({ ...document, terms }));
  return { fit, holds: hits[0]?.holds, matches, isHeading: ranked[0]?.isHeading };
}

async function load() {
  const documents = (await loadJson("passages.json")).flatMap((section) => {
    const { page, id, chapter, heading, isTerm, passages, rows } = section;
    const title = heading === chapter ? chapter : `${chapter}: ${heading}`;
    // A heading leads to the passage under it.
    return [...passages, ...rows].map((text, place) => {
      const isRow = place >= passages.length;
      return { page, anchor: id, title, text, isTerm, isRow, heading: place ? "" : heading };
    });
  });
  return new Search(documents, {
    fields: { heading: 3, text: 1 },
    terms,
    forms,
    optional: OPTIONAL,
  });
}

/** The address at which landing.js marks the passage. */
export function addressOf({ page, anchor, text }) {
  const search = new URLSearchParams({ passage: text.slice(0, OPENING) });
  return Object.assign(new URL(page, root), { search, hash: anchor });
}

/** The words around the first match, with every match marked. */
export function excerpt({ text, terms: matched }) {
  const isMatch = (piece) => terms(piece).flatMap(forms).some((term) => matched.includes(term));
  const first = [...text.matchAll(/\S+/g)].find(([piece]) => isMatch(piece))?.index ?? 0;
  const from = first > LEAD_IN ? text.lastIndexOf(" ", first - LEAD_IN) + 1 : 0;
  const to = text.indexOf(" ", from + EXCERPT);
  const shown = (from ? "… " : "") + (to < 0 ? text.slice(from) : `${text.slice(from, to)} …`);
  return shown.split(/( )/).map((piece) => isMatch(piece) ? element("mark", {}, piece) : piece);
}
