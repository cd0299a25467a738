/** Lower-case words without accents or punctuation, so that "dona ana" finds Doña Ana. */
export function words(text) {
  const plain = text.normalize("NFD").replace(/[\u0300-\u036f'’.]/g, "").toLowerCase();
  return plain.replace(/(\d)(st|nd|rd|th)\b/g, "$1").match(/\p{L}+|\d+/gu)?.map(unpadded) ?? [];
}

const unpadded = (word) => word.replace(/^0+(?=\d)/, "");

/** Entries that hold every word of the query. Whole words, if any match, win over beginnings. */
export function search(entries, query) {
  const wanted = words(query);
  const holding = (fits) =>
    entries.filter((entry) => wanted.every((word) => entry.words.some((own) => fits(own, word))));
  const whole = holding((own, word) => own === word);
  return whole.length ? whole : holding((own, word) => own.startsWith(word));
}
