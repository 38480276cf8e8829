// The data that `explore.rs` writes into the page. Variables and constraints are named by index; -1 is "none".

/** @typedef {readonly (readonly [number, number])[]} Ranges Sorted, disjoint and inclusive. */
/** @typedef {{ kind: "board", rows: number[], mark: string }} BoardLayout */
/**
 * @typedef {object} CellsLayout
 * @property {"cells"} kind
 * @property {number} height
 * @property {number} width
 * @property {number[]} cells
 * @property {number} boxHeight
 * @property {number} boxWidth
 */
/**
 * @typedef {object} Problem
 * @property {string} title
 * @property {number} cap The most nodes that a recording holds.
 * @property {string[]} variables
 * @property {Ranges[]} domains
 * @property {string[]} constraints The model's own, then the objective, then the givens.
 * @property {BoardLayout | CellsLayout | { kind: "table" }} layout
 */
/**
 * @typedef {object} Run
 * @property {string} name
 * @property {string} flags
 * @property {boolean} countsChecks
 * @property {"finished" | "cap" | "limit"} end
 * @property {number[]} steps The nodes in depth-first order, as `Recording.read` takes them apart.
 */
/** @typedef {{ problem: Problem, runs: Run[] }} Data */

export const { problem, runs } = /** @type {Data} */ (JSON.parse(document.getElementById("data")?.textContent ?? ""));

export const NONE = -1;
export const Atom = { EQUAL: 0, UNEQUAL: 1, AT_MOST: 2, AT_LEAST: 3 };
export const Outcome = { OPEN: 0, SOLVED: 1, FAILED: 2 };
