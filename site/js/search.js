// Finding races and places as people name them.

const MOST_WORDS = 20;
const ORDINALS = ("first second third fourth fifth sixth seventh eighth ninth tenth eleventh " +
  "twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth")
  .split(" ");
const SPELLINGS = new Map([
  ...Object.entries({ saint: "st", sainte: "ste", ft: "fort", mount: "mt", fla: "florida" }),
  ...Object.entries({ nyc: "new york city", philly: "philadelphia" }),
  // The book's spelling is British, and most of its readers' is not.
  ...Object.entries({ favorite: "favourite", labeled: "labelled", license: "licence" }),
  ...ORDINALS.map((word, place) => [word, `${place + 1}`]),
]);
// An entry need not hold these, but one that does is preferred: "IN 1", "Baltimore County".
const OPTIONAL = new Set(
  ("the of in for and us united states v vs versus race election seat cd county parish borough " +
    "district races state midterm who won winner result results").split(" "),
);

/** Lower-case words without accents or punctuation, so that "dona ana" finds Doña Ana. */
export function words(text) {
  const plain = text.normalize("NFD").toLowerCase()
    .replace(/['’]s\b|[\u0300-\u036f'’ʻ‘]|(?<=\b\p{L})\.|(?<=\d)(st|nd|rd|th)\b/gu, "");
  return (plain.match(/\p{L}+|\d+/gu) ?? []).flatMap((word) =>
    SPELLINGS.get(word)?.split(" ") ?? word.replace(/^0{1,2}(?=\d{1,2}$)/, "")
  );
}

// So that "De Kalb" is DeKalb, "LaSalle" is La Salle and "Prince Georges" is Prince George's.
const joined = (list) => list.slice(1).map((word, place) => list[place] + word);
const prepared = new WeakMap();

function terms(entry) {
  if (!prepared.has(entry)) {
    const keywords = words(entry.keywords);
    const names = entry.names.map(([name, size]) => {
      const own = words(name);
      const all = [...own, ...joined(own), ...words(name.replace(/['’]/g, "")), ...keywords];
      return { name, size, own: own.filter((word) => !OPTIONAL.has(word)).join(""), all };
    });
    prepared.set(entry, { keywords, names });
  }
  return prepared.get(entry);
}

/**
 * The entries that hold every word of the query, each with the `name` that it was found by. Whole
 * words, if any match, shut out beginnings. A name typed in full is more `exact`, and more
 * still if nothing else was typed: "New Orleans" is not Orleans County, New York.
 */
export function search(entries, query) {
  const wanted = words(query).slice(0, MOST_WORDS);
  if (!wanted.length) return query.trim() ? [] : entries.map((entry) => ({ entry }));
  const pairs = joined(wanted), needed = wanted.filter((word) => !OPTIONAL.has(word));
  const found = entries.flatMap((entry) => {
    const { keywords, names } = terms(entry);
    const named = needed.filter((word) => !keywords.includes(word));
    const matches = (named.length ? names : names.slice(0, 1)).flatMap(
      ({ name, size, own, all }) => {
        let faults = 0;
        for (const [place, word] of wanted.entries()) {
          if ([word, pairs[place], pairs[place - 1]].some((form) => all.includes(form))) continue;
          if (OPTIONAL.has(word) && wanted.length > 1) faults += 1;
          else if (isNaN(word) && all.some((held) => held.startsWith(word))) faults += 100;
          else return [];
        }
        const isAll = !named.length || needed.join("") === own;
        const exact = isAll ? 2 : Number(named.join("") === own || needed.join("").startsWith(own));
        return { entry, name, size, faults, exact };
      },
    );
    return matches.sort(byFit).slice(0, 1);
  }).sort(byFit);
  return found.filter((match) => match.faults === found[0].faults);
}

const byFit = (a, b) => a.faults - b.faults || b.exact - a.exact || b.size - a.size;

/** The one entry that a search plainly means, if there is one. */
export function meant([first, second]) {
  return first && (!second || first.exact > second.exact) ? first.entry : undefined;
}
