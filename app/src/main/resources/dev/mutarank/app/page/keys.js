// Chooses the classes that get a button, and their keys.

const MOST_FIXED = 10;
const LIKELY = 6;
const DIGITS = "1234567890";
/** None of these is the key of another control. */
const LETTERS = "qwertyiopa";

/** Few classes keep their places. Of many, the likely ones fill a fixed number of places.
 * @param {string[]} classes @param {string[]} likely @returns {{key: string, name?: string}[]} */
export function slots(classes, likely) {
  const fixed = classes.length <= MOST_FIXED;
  if (fixed && classes.every((name) => /^\d$/.test(name))) {
    return classes.map((name) => ({ key: name, name }));
  }
  // A digit key must never store a different number.
  const keys = classes.some((name) => /^[-+]?\d+([.,]\d+)?$/.test(name)) ? LETTERS : DIGITS;
  return Array.from({ length: fixed ? classes.length : LIKELY }, (_, place) => ({
    key: keys[place],
    name: (fixed ? classes : likely)[place],
  }));
}

/** Case, and blanks against underscores, make no difference. @param {string} text */
export const plain = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_]+/g, " ")
    .trim();

/** The classes that hold every typed word: the exact name first, then the likely ones.
 * @param {string[]} classes @param {string} typed @param {string[]} likely */
export function matches(classes, typed, likely) {
  const wanted = plain(typed);
  const rank = (name) =>
    [
      name === typed.trim(),
      plain(name) === wanted,
      likely.includes(name),
      plain(name).startsWith(wanted),
      plain(name).includes(` ${wanted}`),
      true,
    ].indexOf(true);
  return classes
    .filter((name) => wanted.split(" ").every((word) => plain(name).includes(word)))
    .map((name) => ({ name, rank: rank(name) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ name }) => name);
}

/** The keys that turn tags on and off. @param {string[]} tags */
export const tagKeys = (tags) => (tags.some((tag) => /^\d/.test(tag)) ? LETTERS : DIGITS + LETTERS);

/** A typed number with a decimal point; undefined if it is none, or if its comma may mark thousands.
 * @param {string} typed */
export function readNumber(typed) {
  const text = typed.normalize("NFKC").replace("−", "-").trim();
  const isNumber = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text);
  return isNumber && !/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text) ? text.replace(",", ".") : undefined;
}
