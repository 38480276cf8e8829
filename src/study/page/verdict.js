// What the page says of a whole search.
import { capitalised, counted, figure } from "./names.js";

/** @import { Problem } from "./data.js" */
/** @import { Recording } from "./recording.js" */

/** @param {Problem} problem */
export function aim({ objective, wanted }) {
  if (objective) return `Objective: ${objective}`;
  return `Looking for ${wanted === null ? "every solution" : wanted === 1 ? "one solution" : counted(wanted, "solution")}`;
}

/**
 * How the search ends, in words.
 * @param {Recording} recording
 */
export function conclusion({ ending: { stop, tally }, problem, entries, solved }) {
  const answer = entries[solved.at(-1) ?? -1]?.solution;
  const caption = answer?.caption ? ` ${answer.caption}` : "";
  if (stop === null || (stop === "by hand" && !answer)) return "";
  if (stop === "by hand") return `${answer?.objective ? "This keeps every rule, and may not be the best" : "Solved"}.${caption}`;
  if (stop === "gave up") return "It gives up. That does not show that there is no solution.";
  if (stop !== "finished") {
    const found = answer?.objective
      ? `The best so far is ${answer.objective}, not proved optimal.${caption}`
      : tally.solutions
        ? `It has found ${counted(tally.solutions, "solution")}, and there may be more.`
        : "Whether there is a solution is unknown.";
    return `${stop === "limit" ? "A limit stops the search" : "The search grows too large to follow"} after ${counted(tally.nodes, "node")}. ${found}`;
  }
  if (tally.solutions === 0)
    return problem.wanted === 0 ? "No solution was asked for." : "No solution: the search has ruled out every possibility.";
  if (problem.objective)
    return `Proved optimal${answer ? `: ${answer.objective}` : ""}. The rest of the search has ruled out anything better.${caption}`;
  if (tally.solutions === problem.wanted)
    return tally.solutions === 1 ? `Solved.${caption}` : `It has found the ${figure(tally.solutions)} solutions asked for.`;
  return tally.solutions === 1
    ? `There is exactly one solution.${caption}`
    : `There are exactly ${figure(tally.solutions)} solutions.`;
}

/**
 * Says what a recorded page leaves out of a search, if anything.
 * @param {Recording} recording
 */
export function omission({ resumed, last, counts, ending: { stop, tally } }) {
  const kept = counts.nodes[resumed < 0 ? last : resumed - 1];
  if (kept === tally.nodes) return stop === "limit" ? `A limit stops this search after ${counted(kept, "node")}.` : "";
  const rest = resumed < 0 ? "" : ` It then skips to ${stop === "finished" ? "the end" : "where a limit stops the search"}.`;
  return `The recording stops after ${figure(kept)} of ${stop === "finished" ? "" : "at least "}${counted(tally.nodes, "node")}.${rest}`;
}

/** A search that would take more seconds than this is not worth the wait. */
const HOPELESS = 30;
/** @type {[string, number][]} Each with its seconds. */
const PERIODS = [
  ["year", 31_557_600],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/** @type {(count: number) => string} With two digits that matter, or as a power of ten. */
const roughly = (count) =>
  count < 1e9 ? figure(Math.round(Number(count.toPrecision(2)))) : `10^${Math.round(Math.log10(count))}`;

/**
 * Warns of a search that is far from its end.
 * @param {Recording} recording
 * @param {number} rate Nodes in a second.
 */
export function forecast({ ending: { stop, estimate, tally }, problem }, rate) {
  const seconds = ((estimate ?? 0) - tally.nodes) / rate;
  if (stop || !estimate || rate === 0 || seconds < HOPELESS) return "";
  const [period, length] = PERIODS.find(([, length]) => seconds >= 2 * length) ?? PERIODS[0];
  const luck = problem.wanted === null ? "" : " A solution may come sooner.";
  return `Its whole tree may have ${roughly(estimate)} nodes, which would take ${roughly(seconds / length)} ${period}s.${luck}`;
}

/**
 * Compares the sizes of the searches.
 * @param {Recording[]} recordings
 */
export function verdict(recordings) {
  const [small, large = small] = recordings.toSorted((a, b) => a.ending.tally.nodes - b.ending.tally.nodes);
  if (!small || small.ending.stop === "by hand") return "";
  /** @type {(recording: Recording) => string} */
  const size = ({ ending: { stop, tally } }) => (stop === "finished" ? "" : "at least ") + counted(tally.nodes, "node");
  const first = `${capitalised(small.strategy.name)} takes ${size(small)}`;
  if (small === large) return `${first}.`;
  const ratio = large.ending.tally.nodes / small.ending.tally.nodes;
  const comparable = recordings.every(({ ending }) => ending.stop === "finished") && ratio >= 1.1 && ratio < Infinity;
  return `${first}; ${large.strategy.name} takes ${size(large)}${comparable ? `, ${figure(ratio)} times as many` : ""}.`;
}
