// What Rust tells the page: `problem.rs` writes a Problem, and `entries.rs` the entries of a search.
// Variables, heads, removals and shapes are named by index; -1 is "none".

/** @typedef {readonly (readonly [number, number])[]} Ranges Sorted, disjoint and inclusive. */
/** @typedef {[number, number, number, number]} Area The left, the top, the width and the height. */
/** @typedef {[string, string, string]} Layers SVG for the colours, the lines, and the text. */
/** @typedef {[number, number]} Arc A variable, and the one that it is revised against. */
/**
 * @typedef {object} Place
 * @property {Area} area
 * @property {[number, number, string][]} candidates Each a variable, its value and a pencil mark.
 * @property {number | null} variable
 * @property {boolean} summarises
 * @property {boolean} showsValue
 * @property {boolean} isOccupied
 */
/** @typedef {{ area: Area, layers: Layers, places: Place[] }} View */
/** @typedef {{ layers: Layers, area: Area | null, slot: [number, number] | null, variable: number | null }} Shape */
/** @typedef {{ name: string, flags: string, countsChecks: boolean, repairs: boolean, byHand: boolean }} Strategy */
/**
 * @typedef {object} Problem
 * @property {string} title
 * @property {number | null} wanted How many solutions, unless that is all of them or the best.
 * @property {string | null} objective
 * @property {string[]} variables
 * @property {Ranges[]} domains
 * @property {(Record<number, string> | null)[]} words Each variable's names for its values.
 * @property {View | null} picture
 * @property {View | null} graph
 * @property {Strategy[]} strategies
 * @property {(number | null)[]} givens The value that each variable has from the start, if any.
 */
/**
 * @typedef {object} Opening
 * @property {number[]} pair A strategy for each side.
 * @property {(number | null)[]} stronger For each strategy, the one to offer if it gets nowhere.
 */
/**
 * @typedef {object} Head What a step is, and what is said of it.
 * @property {string} sentence
 * @property {string} [title]
 * @property {[number, number, number]} [decision] A variable, an Atom and a value.
 * @property {boolean} [jumped]
 * @property {boolean} [isCutOff] Whether a limit has stopped the search within it.
 * @property {[number, number]} [failure] The emptied variable, and the one that the decision clashes with.
 * @property {[string, number[]]} [nogood] Its words and its variables.
 * @property {[number, number]} [target] What a revision revises, and against which variable.
 */
/** @typedef {[number, Ranges, string]} Removed A variable, the values that it loses, and that in words. */
/** @typedef {Head & Effects} Change One step, once a Recording has looked up its head and its removals. */
/**
 * @typedef {object} Effects
 * @property {number} head
 * @property {number} [checks] For a node, these include those of its revisions.
 * @property {number[]} [removed]
 * @property {Removed[]} [removals]
 * @property {number[]} [shapes]
 * @property {Arc[]} [queued]
 */
/**
 * @typedef {object} Repair
 * @property {(number | null)[]} values
 * @property {number | null} partner
 * @property {number} conflicts
 * @property {[number[], number] | null} broken The variables of the broken rules, and how many those are.
 */
/** @typedef {Record<"steps" | "nodes" | "failures" | "checks" | "solutions", number>} Tally */
/**
 * @typedef {object} NodeFacts
 * @property {number} depth
 * @property {Change[]} [revisions]
 * @property {{ counts: boolean, caption: string | null, objective: string | null }} [solution]
 * @property {Repair} [repair]
 * @property {Tally} [before] Where nodes have been left out before it.
 * @property {Head[]} [newHeads]
 * @property {Removed[]} [newRemovals]
 * @property {Shape[]} [newShapes]
 */
/** @typedef {Change & NodeFacts} Entry One node. */
/**
 * @typedef {object} Ending
 * @property {"finished" | "gave up" | "too large" | "limit" | "by hand" | null} stop Null while the search goes on.
 * @property {Tally} tally
 * @property {number | null} [estimate] The nodes of the whole tree.
 * @property {string} [refusal] In place of all else, why there is no search.
 */
/**
 * @typedef {object} Run One strategy's search: recorded whole, or live and told a window at a time.
 * @property {boolean} isLive
 * @property {(step: number, untilSolution: boolean) => Promise<string>} fetch Lines of entries, and then an Ending.
 * @property {() => void} halt Drops whatever it is working on.
 */
/**
 * @typedef {object} Source
 * @property {Problem} problem
 * @property {(strategy: number) => Run} open
 * @property {Opening} opening
 * @property {Choose} [choose] If a person makes the choices.
 * @property {() => void} [explain] Shows why there is no solution, if the page can.
 */
/**
 * @callback Choose
 * @param {number} variable
 * @param {number} value
 * @param {number[] | null} shown The variables that have been chosen by the step on show, unless that is the last.
 * @returns {void}
 */

export const NONE = -1;
export const Atom = { EQUAL: 0, UNEQUAL: 1, AT_MOST: 2, AT_LEAST: 3 };
export const Outcome = { OPEN: 0, SOLVED: 1, FAILED: 2, CUT_OFF: 3 };

/**
 * The bytes of one of the page's compressed blobs.
 * @param {Element} blob
 */
export function inflated(blob) {
  const bytes = Uint8Array.from(atob(blob.textContent ?? ""), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")));
}
