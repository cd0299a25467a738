// Finding races and places as people name them, from the files of explorers/explorer.py.

import { loadJson } from "./dom.js";
import { best, FIT, joined, Search, words } from "./search.js";

const ORDINALS = ("first second third fourth fifth sixth seventh eighth ninth tenth eleventh " +
  "twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth")
  .split(" ");
const SPELLINGS = new Map([
  ...Object.entries({ saint: "st", sainte: "ste", ft: "fort", mount: "mt", fla: "florida" }),
  ...Object.entries({ nyc: "new york city", philly: "philadelphia" }),
  ...ORDINALS.map((word, place) => [word, `${place + 1}`]),
]);
const spell = (text) => words(text).flatMap((word) => SPELLINGS.get(word)?.split(" ") ?? word);

// A name need not hold these, but one that does is preferred: "IN 1", "Baltimore County".
const OPTIONAL = new Set(
  ("the of in for and us united states v vs versus race races election seat cd county parish " +
    "borough district state midterm who won winner result results poll polls odds forecast " +
    "turnout d r jr sr ii iii").split(" "),
);
const telling = (list) => list.filter((word) => !OPTIONAL.has(word));

/** How plainly a query names an entry. */
const NAMED = { withItsKind: 3, alone: 2, amongOtherWords: 1, inPart: 0 };

const searches = {};

/**
 * The best `fit`, and its `matches`, likeliest first: each entry's `id` and `title`, any other
 * name that it was found `via`, and how plainly it is `named`. `holds` counts the words matched.
 */
export async function findNames(folder, query, isWanted = () => true) {
  const search = await (searches[folder] ??= load(folder));
  const [code] = query.match(/\b\d{5}\b/) ?? [];
  if (code && folder === "counties") return byCode(search.documents, code);

  // Between two words, "in" is not Indiana.
  const found = search.find(spell(query.replaceAll(" in ", " ")), ({ id }) => isWanted(id));
  const { fit, typed, needed } = found;
  const held = (list) => ({ document }) => list.filter((w) => document.terms.includes(w)).length;
  const optionalHeld = held(typed.filter((word) => !needed.includes(word)));
  let hits = best(found.hits, optionalHeld);
  if (fit === FIT.partial) {
    // "Chuck Schumer" is a Schumer before he is a Chuck.
    hits = best(hits, ({ document, terms }) => terms.includes(telling(document.own).at(-1)));
  }
  if (fit >= FIT.oneSlip) hits = best(hits, held(needed));

  const ranked = hits
    .map((hit) => ({ ...hit.document, named: howNamed(hit, typed, needed) }))
    .sort((a, b) => b.named - a.named || b.size - a.size || a.place - b.place);
  const matches = [...Map.groupBy(ranked, ({ id }) => id).values()].map(([first]) => {
    const { id, title, name, named } = first;
    return { id, title, named, via: name === title ? "" : name };
  });
  return { fit, holds: hits.length && hits[0].holds + optionalHeld(hits[0]), matches };
}

/** The one entry that a search plainly means, if there is one. A seat is the same in any year. */
export function meant([first, ...rest]) {
  const seat = ({ id }) => id.replace(/^\d{4}-|-special$/g, "");
  const isRival = (other) => other.named >= first.named && seat(other) !== seat(first);
  return rest.some(isRival) ? undefined : first;
}

/** Each name of each entry is a document. Its `own` words come before any comma or bracket. */
async function load(folder) {
  const documents = [];
  for (const [shared, entries] of Object.entries(await loadJson(`${folder}/names.json`))) {
    const keywords = spell(shared);
    for (const [id, names] of Object.entries(entries)) {
      const [title] = Object.keys(names);
      for (const [name, size] of Object.entries(names)) {
        const own = spell(name.split(/[,(]/)[0]);
        // Without its apostrophe too, so that "Prince Georges" is Prince George's.
        const spelt = spell(`${name} ${name.replace(/['’]/g, "")}`);
        const terms = [...new Set([...spelt, ...joined(own), ...keywords])];
        documents.push({ id, title, name, size, own, keywords, terms, place: documents.length });
      }
    }
  }
  const terms = (list) => list.split(",");
  return new Search(documents, { fields: { terms: 1 }, terms, optional: OPTIONAL });
}

/** "New Orleans" is not Orleans County, New York, nor "Washington County" all of Washington. */
function howNamed({ document: { name, title, own, keywords }, terms }, typed, needed) {
  const hasKind = needed.length < typed.length;
  if (hasKind && own.join("") === typed.join("")) return NAMED.withItsKind;
  if (telling(own).join("") === needed.join("")) return NAMED.alone;
  if (name === title && needed.every((word) => keywords.includes(word))) return NAMED.alone;
  const isWhole = telling(own).every((word) => terms.includes(word)) ||
    terms.includes(own.join(""));
  return isWhole ? NAMED.amongOtherWords : NAMED.inPart;
}

/** Five digits are a ZIP code to most people, and a county's own code to a few. */
async function byCode(documents, code) {
  const zips = await loadJson(`counties/zips-${code[0]}.json`);
  const readings = [
    { id: zips[code], via: `ZIP code ${code}`, named: NAMED.alone },
    { id: code, via: `county code ${code}`, named: NAMED.inPart },
  ];
  const matches = readings.flatMap((reading) => {
    const county = documents.find(({ id }) => id === reading.id);
    return county ? { ...reading, title: county.title } : [];
  });
  if (zips[code] === code) matches.pop();
  return { fit: zips[code] ? FIT.exact : FIT.partial, holds: 1, matches };
}
