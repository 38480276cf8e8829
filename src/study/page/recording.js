// Some nodes of one search, with all those above them, indexed so that any can be reached at once.
import { NONE, Outcome } from "./data.js";

/** @import { Change, Ending, Entry, Problem, Strategy, Tally } from "./data.js" */

/** Nodes are numbered in the order of their visits, from the root at 0. Each is a step, and so is each of its arcs. */
export class Recording {
  /**
   * @param {Problem} problem
   * @param {Strategy} strategy
   * @param {string} text
   * @param {boolean} isLive If not, there is no more to be had, and steps are numbered straight across the gaps.
   */
  constructor(problem, strategy, text, isLive) {
    const lines = JSON.parse(`[${text.replaceAll("\n", ",")}]`);
    /** @type {Ending} */
    this.ending = lines.pop();
    if (this.ending.refusal) throw new Error(this.ending.refusal);
    /** @type {Entry[]} */
    const entries = lines;
    this.problem = problem;
    this.strategy = strategy;
    this.entries = entries;
    this.last = entries.length - 1;
    const heads = entries.flatMap(({ newHeads }) => newHeads ?? []);
    const removals = entries.flatMap(({ newRemovals }) => newRemovals ?? []);
    for (const node of entries.keys()) {
      for (const change of this.changes(node))
        Object.assign(change, heads[change.head]).removals = change.removed?.map((index) => removals[index]);
    }
    this.shapes = entries.flatMap(({ newShapes }) => newShapes ?? []);
    this.depth = Int32Array.from(entries, ({ depth }) => depth);
    this.outcome = Uint8Array.from(entries, ({ failure, solution, isCutOff }) =>
      failure ? Outcome.FAILED : solution ? Outcome.SOLVED : isCutOff ? Outcome.CUT_OFF : Outcome.OPEN,
    );
    this.solved = [...entries.keys()].filter((node) => entries[node].solution?.counts);
    /** For min-conflicts, the broken rules after each move. */
    this.broken = strategy.repairs
      ? Int32Array.from(entries, ({ repair }) => repair?.broken?.[1] ?? repair?.conflicts ?? 0)
      : null;
    /** The first node after a gap, if there is one. */
    this.resumed = entries.findIndex(({ before }) => before);

    /** @type {(name: keyof Tally, amount: (entry: Entry) => number | boolean) => Float64Array} */
    const running = (name, amount) => {
      let sum = 0;
      return Float64Array.from(
        entries,
        (entry) => (sum = (entry.before && (isLive || name !== "steps") ? entry.before[name] : sum) + Number(amount(entry))),
      );
    };
    /** @type {(entry: Entry) => boolean} */
    const isCounted = ({ decision, jumped }) => Boolean(decision || jumped);
    /** Each count, up to and including each node. */
    this.counts = {
      nodes: running("nodes", isCounted),
      failures: running("failures", (entry) => isCounted(entry) && Boolean(entry.failure)),
      checks: running("checks", ({ checks }) => checks ?? 0),
      solutions: running("solutions", ({ solution }) => solution?.counts ?? false),
    };
    /** The last step of each node. */
    this.steps = running("steps", ({ revisions }) => 1 + (revisions?.length ?? 0)).map((steps) => steps - 1);
    const answer = this.ending.stop ? this.answerAt(this.last) : undefined;
    /** If the search ends elsewhere, one more step shows its last solution again, to go with the verdict. */
    this.encore = answer === this.last ? undefined : answer;
    this.lastStep = this.steps[this.last] + Number(this.encore !== undefined);
    const lastGap = entries.findLastIndex(({ before }) => before);
    const unbroken = isLive ? Math.max(0, lastGap) : 0;
    /** From here to the last step, none is missing. */
    this.firstStep = this.steps[unbroken] - (entries[unbroken].revisions?.length ?? 0);

    const latest = [0];
    this.parent = this.depth.map((depth, node) => {
      latest[depth] = node;
      return depth === 0 ? NONE : latest[depth - 1];
    });
  }

  /**
   * What a node does first, and then with each arc.
   * @param {number} node
   * @returns {Change[]}
   */
  changes(node) {
    return [this.entries[node], ...(this.entries[node].revisions ?? [])];
  }

  /**
   * The node of a step that it has, and how many of that node's arcs are done by then.
   * @param {number} step
   */
  locate(step) {
    let [node, high] = [0, this.last];
    while (node < high) {
      const middle = (node + high) >> 1;
      if (this.steps[middle] < step) node = middle + 1;
      else high = middle;
    }
    return [node, (this.entries[node].revisions?.length ?? 0) - (this.steps[node] - step)];
  }

  /**
   * The latest solution up to a node, unless that has been left out.
   * @param {number} node
   */
  answerAt(node) {
    const { solutions } = this.counts;
    return this.solved.findLast((at) => at <= node && solutions[at] === solutions[node]);
  }
}
