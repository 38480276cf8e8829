// Keeps what a person has entered: a draft of each puzzle, and the changes that can be undone.
import { remember, setting } from "../../../src/study/page/address.js";
import { find } from "../../../src/study/page/dom.js";
import { store, stored } from "../../../src/study/page/storage.js";

/** @import { Changes } from "../../../src/study/page/address.js" */

/** The settings that a person has entered. The rest say how those are shown. */
const ENTERED = ["puzzle", "text", "which", "marks", "choices"];
/** The past keeps this many changes, and about this many letters. */
const [MOST_UNDONE, MOST_LETTERS] = [300, 2_000_000];

/** @type {{ undo: Changes[], redo: Changes[] }} */
const past = stored("sessionStorage", "past", { undo: [], redo: [] });
/** @type {Map<string, Changes>} For a browser that stores nothing. */
const drafts = new Map();

const entered = () => Object.fromEntries(ENTERED.map((name) => [name, setting(name)]));
const currentPuzzle = () => setting("puzzle") ?? "queens";

/** Notes what is on show as its puzzle's draft. */
function keepDraft() {
  const draft = { ...entered(), puzzle: currentPuzzle() };
  drafts.set(draft.puzzle, draft);
  store("localStorage", `draft ${draft.puzzle}`, draft);
}

function keepPast() {
  const letters = () => past.undo.reduce((sum, { text, marks }) => sum + (text?.length ?? 0) + (marks?.length ?? 0), 0);
  while (past.undo.length > MOST_UNDONE || (past.undo.length > 1 && letters() > MOST_LETTERS)) past.undo.shift();
  store("sessionStorage", "past", past);
  for (const way of /** @type {const} */ (["undo", "redo"])) find(`#${way}`, HTMLButtonElement).disabled = past[way].length === 0;
}
keepPast();

/**
 * What was last entered for a puzzle.
 * @param {string} puzzle
 * @returns {Changes}
 */
export function draftOf(puzzle) {
  const draft = drafts.get(puzzle) ?? stored("localStorage", `draft ${puzzle}`, /** @type {Changes} */ ({}));
  return { ...Object.fromEntries(ENTERED.map((name) => [name, draft[name] ?? null])), puzzle };
}

/**
 * Changes what has been entered, in a way that can be undone.
 * @param {Changes} changes
 * @param {boolean} isSameChange Whether it goes on with the last one, as each letter of a word does.
 */
export function enter(changes, isSameChange = false) {
  const isNewPuzzle = (changes.puzzle ?? currentPuzzle()) !== currentPuzzle();
  const before = entered();
  // What a link has brought is kept too, once another puzzle takes its place.
  if (isNewPuzzle && ENTERED.some((name) => name !== "puzzle" && before[name] !== null)) keepDraft();
  remember(changes, isNewPuzzle && !isSameChange);
  if (ENTERED.every((name) => before[name] === setting(name))) return;
  if (!isSameChange) past.undo.push(before);
  past.redo = [];
  keepDraft();
  keepPast();
}

/**
 * Goes one change back, or forward again.
 * @param {"undo" | "redo"} way
 * @returns {string[]} The settings that this has changed.
 */
export function travel(way) {
  const [before, after] = [entered(), past[way].pop()];
  if (!after) return [];
  past[way === "undo" ? "redo" : "undo"].push(before);
  remember(after);
  keepDraft();
  keepPast();
  return ENTERED.filter((name) => before[name] !== after[name]);
}
