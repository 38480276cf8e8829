// What the browser keeps for the page. It may refuse to keep anything, and then the page does without.

/** @typedef {"localStorage" | "sessionStorage"} Shelf The first lasts, and the second is this tab's alone. */

/**
 * @template T
 * @param {Shelf} shelf
 * @param {string} name
 * @param {T} fallback
 * @returns {T}
 */
export function stored(shelf, name, fallback) {
  try {
    return JSON.parse(window[shelf].getItem(`ferz ${name}`) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {Shelf} shelf
 * @param {string} name
 * @param {unknown} value
 * @returns {boolean} Whether the browser has taken it.
 */
export function store(shelf, name, value) {
  try {
    window[shelf].setItem(`ferz ${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
