// The one search behind every box: names.js uses it for races and places, and passages.js for prose.

import MiniSearch from "../vendor/minisearch.js";

const MOST_WORDS = 20;

/** How closely what was found fits what was typed, from best to worst. */
export const FIT = { exact: 0, begun: 1, oneSlip: 2, twoSlips: 3, partial: 4 };
const LEEWAY = {
  [FIT.exact]: () => ({}),
  [FIT.begun]: () => ({ prefix: true }),
  [FIT.oneSlip]: (word) => ({ prefix: true, fuzzy: word.length >= 4 && 1 }),
  [FIT.twoSlips]: (word) => ({ prefix: true, fuzzy: word.length >= 8 ? 2 : word.length >= 4 && 1 }),
  [FIT.partial]: (word) => ({ fuzzy: word.length >= 5 && 1 }),
};

/** Lower-case words without accents or punctuation, so that "dona ana" finds Doña Ana. */
export function words(text) {
  const plain = text.normalize("NFD").toLowerCase()
    .replace(/['’]s\b|[\u0300-\u036f'’ʻ‘]|(?<=\b\p{L})\.|(?<=\d)(st|nd|rd|th)\b/gu, "");
  return (plain.match(/\p{L}+|\d+/gu) ?? []).map((word) => word.replace(/^0{1,2}(?=\d{1,2}$)/, ""));
}

/** Each word run into the next, so that "De Kalb" is DeKalb and "tossup" is toss-up. */
export const joined = (list) => list.slice(1).map((word, place) => list[place] + word);

/** The word with each pair of neighbouring letters swapped, which is one slip of the fingers. */
const swaps = (word) =>
  [...word].slice(1).map((letter, at) =>
    word.slice(0, at) + letter + word[at] + word.slice(at + 2)
  );

/** The items that score highest. */
export function best(items, score) {
  const scores = items.map((item) => Number(score(item))),
    most = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  return items.filter((_, place) => scores[place] === most);
}

export class Search {
  /**
   * `fields` gives each field's weight, `terms` the words that a field's text is found by, and
   * `forms` the other forms of a word. A document need not hold the `optional` words.
   */
  constructor(documents, { fields, terms, forms = (word) => [word], optional }) {
    Object.assign(this, { documents, forms, optional });
    this.index = new MiniSearch({
      fields: Object.keys(fields),
      tokenize: terms,
      processTerm: forms,
      searchOptions: { boost: fields, tokenize: (term) => [term], processTerm: (term) => term },
    });
    this.index.addAll(documents.map((document, id) => ({ ...document, id })));
  }

  /**
   * For a list of words: the `hits` of the best `fit` that has any. Each has its `document`, its `score`, the `terms`
   * that it was found by, and how many of the `needed` words it `holds`: all of them, or in a
   * partial fit as many as any document does, and at least half.
   */
  find(asked, isWanted = () => true) {
    const typed = asked.slice(0, MOST_WORDS), pairs = joined(typed);
    const telling = typed.filter((word) => !this.optional.has(word));
    const needed = telling.length ? telling : typed;
    const filter = ({ id }) => isWanted(this.documents[id]);
    for (const fit of Object.values(FIT)) {
      const choices = typed.flatMap((word, place) =>
        needed.includes(word) ? [this.#choices(word, [pairs[place - 1], pairs[place]], fit)] : []
      );
      const queries = choices.map((queries) => ({ combineWith: "OR", queries }));
      const combineWith = fit === FIT.partial ? "OR" : "AND";
      const found = this.index.search({ combineWith, queries }, { filter }).map((hit) => {
        const isHeld = ({ queries }) => queries.some((term) => hit.queryTerms.includes(term));
        const holds = choices.filter((ways) => ways.some(isHeld)).length;
        return { document: this.documents[hit.id], score: hit.score, terms: hit.terms, holds };
      });
      const hits = best(found, ({ holds }) => holds).filter(({ holds }) =>
        2 * holds >= needed.length
      );
      if (hits.length) return { hits, fit, typed, needed };
    }
    return { hits: [], fit: FIT.partial, typed, needed };
  }

  /** The ways in which a document may hold a word. A number must be exact. */
  #choices(word, pairs, fit) {
    const isNumber = /\d/.test(word);
    const exactly = pairs.filter(Boolean).flatMap(this.forms);
    if (fit >= FIT.oneSlip && !isNumber && word.length >= 4) exactly.push(...swaps(word));
    return [
      { combineWith: "OR", queries: this.forms(word), ...!isNumber && LEEWAY[fit](word) },
      { combineWith: "OR", queries: exactly },
    ];
  }
}
