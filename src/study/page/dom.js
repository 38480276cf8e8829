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
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {string} text
 */
export function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

/**
 * The same within a drawing.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 */
export function draw(parent, tag, attributes = {}) {
  const child = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, String(value));
  return child;
}

/**
 * Elements from SVG that the engine has painted, with all its text escaped.
 * @param {string} markup
 */
export function painted(markup) {
  const parsed = new DOMParser().parseFromString(`<g xmlns="http://www.w3.org/2000/svg">${markup}</g>`, "image/svg+xml");
  return document.adoptNode(parsed.documentElement);
}

/**
 * Sets an element's text, sparing the browser a layout if it is the same.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** A nogood can have hundreds of parts, which would take long to lay out and push the board out of view. */
const MOST_CHARACTERS = 400;

/** @type {(text: string) => string} A long text, cut after a word. */
export const brief = (text) =>
  text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS).replace(/\s+\S*$/, "")} …` : text;
