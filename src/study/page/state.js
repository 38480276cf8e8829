// The domains at one node, and the reason for each value that has gone.
import { Atom, NONE, problem } from "./data.js";
import { without } from "./ranges.js";

/** @import { Ranges } from "./data.js" */
/** @import { Recording, Removal, Step } from "./recording.js" */
/** @typedef {Removal & { node: number, before: Ranges }} Loss */

/** In place of a constraint, for values that a decision set aside. */
export const BY_DECISION = -2;

/**
 * @param {Step} step
 * @returns {Removal[]}
 */
function setAside({ atom, variable, value }) {
  const [below, above] = [[-Infinity, value - 1], [value + 1, Infinity]];
  const ranges = {
    [Atom.EQUAL]: [below, above],
    [Atom.UNEQUAL]: [[value, value]],
    [Atom.AT_MOST]: [above],
    [Atom.AT_LEAST]: [below],
  };
  return (ranges[atom] ?? []).map(([low, high]) => ({ variable, low, high, constraint: BY_DECISION, other: NONE }));
}

/** Moves about the tree as the search did: it undoes up to the common ancestor, then replays down. */
export class State {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.domains = problem.domains.slice();
    /** @type {Loss[][]} For each variable, oldest first. */
    this.losses = problem.domains.map(() => []);
    /** @type {{ node: number, changed: number[] }[]} From the root down. */
    this.path = [];
    this.node = 0;
    this.step = this.enter(0);
  }

  /** @param {number} node */
  moveTo(node) {
    if (node === this.node) return;
    const { depth, parent } = this.recording;
    const missing = [node];
    for (let above = parent[node]; above !== NONE && this.path[depth[above]]?.node !== above; above = parent[above]) {
      missing.push(above);
    }
    for (const { changed } of this.path.splice(depth[node] + 1 - missing.length).reverse()) {
      for (const variable of changed) this.domains[variable] = this.losses[variable].pop()?.before ?? [];
    }
    for (const next of missing.reverse()) this.step = this.enter(next);
    this.node = node;
  }

  /**
   * @private
   * @param {number} node
   */
  enter(node) {
    const step = this.recording.read(node);
    const changed = setAside(step).concat(step.removals).map(({ variable, low, high, constraint, other }) => {
      const before = this.domains[variable];
      this.losses[variable].push({ variable, low, high, constraint, other, node, before });
      this.domains[variable] = without(before, low, high);
      return variable;
    });
    this.path.push({ node, changed });
    return step;
  }

  /**
   * What first removed a value, if it has gone.
   * @param {number} variable
   * @param {number} value
   */
  lossOf(variable, value) {
    return this.losses[variable].find(({ low, high }) => low <= value && value <= high);
  }
}
