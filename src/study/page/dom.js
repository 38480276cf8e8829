// Finding and making elements. Text only ever goes in as text.

/**
 * The element that the page's own markup has at `selector`.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${selector}`);
}

/**
 * Adds an element at the end of `parent`.
 * @param {HTMLElement} parent
 * @param {string} className
 * @param {string} text
 */
export function add(parent, className, text = "") {
  const child = parent.appendChild(document.createElement("div"));
  child.className = className;
  child.textContent = text;
  return child;
}

/**
 * Sets an element's text, sparing the browser a layout if it is the same.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
