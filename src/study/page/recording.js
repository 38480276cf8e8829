// One strategy's search, indexed so that any node can be reached at once.
import { NONE, Outcome } from "./data.js";

/** @import { Run } from "./data.js" */
/** @typedef {{ variable: number, low: number, high: number, constraint: number, other: number }} Removal */
/**
 * @typedef {object} Step
 * @property {number} atom
 * @property {number} variable
 * @property {number} value
 * @property {boolean} jumped
 * @property {{ constraint: number, other: number, emptied: number } | null} failure
 * @property {Removal[]} removals
 */

const [NODE_SIZE, FAILURE_SIZE, REMOVAL_SIZE, JUMPED] = [6, 3, 5, 4];

/** @type {(steps: number[], start: number) => number} Where a node's count of removals is. */
const removalsAt = (steps, start) => start + NODE_SIZE + (steps[start + 5] % JUMPED === Outcome.FAILED ? FAILURE_SIZE : 0);

/** Nodes are numbered in the order of their visits, from the root at 0. */
export class Recording {
  /** @param {Run} run */
  constructor(run) {
    const { steps } = run;
    /** @type {number[]} */
    const starts = [];
    for (let at = 0; at < steps.length; at += 1 + steps[at] * REMOVAL_SIZE) {
      starts.push(at);
      at = removalsAt(steps, at);
    }
    this.run = run;
    this.starts = starts;
    this.last = starts.length - 1;
    this.depth = Int32Array.from(starts, (start) => steps[start]);
    this.outcome = Uint8Array.from(starts, (start) => steps[start + 5] % JUMPED);
    this.solved = [...starts.keys()].filter((node) => this.outcome[node] === Outcome.SOLVED);

    /** @type {(amount: (node: number) => number) => Float64Array} */
    const running = (amount) => {
      let sum = 0;
      return new Float64Array(starts.length).map((_, node) => (sum += amount(node)));
    };
    /** Each count, up to and including each node. */
    this.counts = {
      nodes: running((node) => Number(this.isDecision(node))),
      failures: running((node) => Number(this.isDecision(node) && this.outcome[node] === Outcome.FAILED)),
      checks: running((node) => steps[starts[node] + 4]),
      solutions: running((node) => Number(this.outcome[node] === Outcome.SOLVED)),
    };

    const latest = [0];
    this.parent = this.depth.map((depth, node) => {
      latest[depth] = node;
      return depth === 0 ? NONE : latest[depth - 1];
    });
  }

  /**
   * False for the root and for restarts.
   * @param {number} node
   */
  isDecision(node) {
    return this.run.steps[this.starts[node] + 1] !== NONE;
  }

  /**
   * @param {number} node
   * @returns {Step}
   */
  read(node) {
    const [steps, start] = [this.run.steps, this.starts[node]];
    const [, atom, variable, value, , flags, constraint, other, emptied] = steps.slice(start, start + NODE_SIZE + FAILURE_SIZE);
    const list = removalsAt(steps, start);
    const removals = Array.from({ length: steps[list] }, (_, index) => {
      const at = list + 1 + index * REMOVAL_SIZE;
      return { variable: steps[at], low: steps[at + 1], high: steps[at + 2], constraint: steps[at + 3], other: steps[at + 4] };
    });
    const failure = this.outcome[node] === Outcome.FAILED ? { constraint, other, emptied } : null;
    return { atom, variable, value, jumped: flags >= JUMPED, failure, removals };
  }
}
