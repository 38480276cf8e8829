// The domains at one step, the reason for each value that has gone, and what the picture shows.
import { Atom, NONE } from "./data.js";
import { without } from "./ranges.js";

/** @import { Arc, Change, Entry, Ranges } from "./data.js" */
/** @import { Recording } from "./recording.js" */
/** @typedef {{ variable: number, low: number, high: number, words?: string }} Removal A decision's have no words. */
/** @typedef {Removal & { node: number, stage: number, before: Ranges }} Loss */

/** @type {(change: Change) => Removal[]} */
const removalsOf = ({ removals }) =>
  (removals ?? []).flatMap(([variable, ranges, words]) => ranges.map(([low, high]) => ({ variable, low, high, words })));

/** @type {(decision: [number, number, number]) => Removal[]} */
function setAside([variable, atom, value]) {
  const below = [-Infinity, value - 1];
  const above = [value + 1, Infinity];
  const ranges = {
    [Atom.EQUAL]: [below, above],
    [Atom.UNEQUAL]: [[value, value]],
    [Atom.AT_MOST]: [above],
    [Atom.AT_LEAST]: [below],
  };
  return ranges[atom].map(([low, high]) => ({ variable, low, high }));
}

/** @type {(entry: Entry) => Removal[]} */
function decided({ decision, repair }) {
  if (repair) return repair.values.flatMap((value, variable) => (value === null ? [] : setAside([variable, Atom.EQUAL, value])));
  return decision ? setAside(decision) : [];
}

/** Moves about the tree as the search did: it undoes up to the common ancestor, then replays down. */
export class State {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.domains = recording.problem.domains.slice();
    /** @type {Loss[][]} For each variable, oldest first. */
    this.losses = this.domains.map(() => []);
    /** @type {{ node: number, changed: number[], shapes: number[] }[]} From the root down. */
    this.path = [];
    this.node = 0;
    /** How many of the node's arcs are done. */
    this.stage = 0;
  }

  get entry() {
    return this.recording.entries[this.node];
  }

  /** What this very step does. */
  get change() {
    return this.entry.revisions?.[this.stage - 1] ?? this.entry;
  }

  /** Whether the node has no arc still to come. */
  get isSettled() {
    return this.stage === (this.entry.revisions?.length ?? 0);
  }

  /** @returns {Arc[]} The arcs that wait. */
  get queue() {
    const done = this.recording.changes(this.node).slice(0, this.stage + 1);
    if (this.stage > 0 && !this.change.target) return [];
    return done.flatMap(({ queued }) => queued ?? []).slice(done.filter(({ target }) => target && target[1] !== NONE).length);
  }

  /** The variables that a decision on the path has given their values. */
  get chosen() {
    const { entries } = this.recording;
    const decisions = this.path.map(({ node }) => entries[node].decision);
    return new Set(decisions.flatMap((decision) => (decision?.[1] === Atom.EQUAL ? [decision[0]] : [])));
  }

  /**
   * How variables that are down to one value have come by it.
   * @returns {(variable: number) => "given" | "chosen" | "forced"}
   */
  origins() {
    const { chosen } = this;
    const { problem, strategy } = this.recording;
    return (variable) =>
      problem.givens[variable] !== null ? "given" : strategy.repairs || chosen.has(variable) ? "chosen" : "forced";
  }

  /** The checks of the whole search up to this step. */
  get checks() {
    const toCome = (this.entry.revisions ?? []).slice(this.stage);
    return toCome.reduce((sum, { checks }) => sum - (checks ?? 0), this.recording.counts.checks[this.node]);
  }

  /** @param {number} step */
  moveTo(step) {
    const { depth, parent } = this.recording;
    const [node, stage] = this.recording.locate(step);
    const whole = this.isSettled ? this.path.length : this.path.length - 1;
    const missing = [node];
    for (let above = parent[node]; above !== NONE; above = parent[above]) {
      if (depth[above] < whole && this.path[depth[above]].node === above) break;
      missing.push(above);
    }
    for (const { changed } of this.path.splice(depth[node] + 1 - missing.length).reverse()) {
      for (const variable of changed) this.domains[variable] = this.losses[variable].pop()?.before ?? [];
    }
    for (const next of missing.reverse()) this.enter(next, next === node ? stage : Infinity);
    [this.node, this.stage] = [node, stage];
  }

  /**
   * @private
   * @param {number} node
   * @param {number} lastStage
   */
  enter(node, lastStage) {
    const changes = this.recording.changes(node).slice(0, lastStage + 1);
    const changed = changes.flatMap((change, stage) =>
      [...(stage === 0 ? decided(this.recording.entries[node]) : []), ...removalsOf(change)].map(
        ({ variable, low, high, words }) => {
          const before = this.domains[variable];
          this.losses[variable].push({ variable, low, high, words, node, stage, before });
          this.domains[variable] = without(before, low, high);
          return variable;
        },
      ),
    );
    this.path.push({ node, changed, shapes: changes.flatMap(({ shapes }) => shapes ?? []) });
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
