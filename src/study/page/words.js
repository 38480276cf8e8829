// Everything that the page says about a search, in the model's own names.
import { NONE, Outcome, problem } from "./data.js";
import { has, isSingle, sizeOf, spell, without } from "./ranges.js";
import { BY_DECISION } from "./state.js";

/** @import { Recording, Step } from "./recording.js" */
/** @import { Loss, State } from "./state.js" */

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const MOST_REASONS = 8;

/** @type {(count: number) => string} */
export const figure = (count) => NUMBERS.format(count);
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @type {(constraint: number) => string} */
const ruleName = (constraint) => (constraint === NONE ? "propagation" : `“${problem.constraints[constraint]}”`);
/** @type {(step: Step) => string} */
export const comparison = ({ atom, value }) => `${"=≠≤≥"[atom]}\u00a0${value}`;
/** @type {(step: Step) => string} */
const decision = (step) => `${problem.variables[step.variable]}\u00a0${comparison(step)}`;

/**
 * A variable's name, with its value if it has one.
 * @param {State} state
 * @param {number} variable
 */
function standing({ domains }, variable) {
  return problem.variables[variable] + (isSingle(domains[variable]) ? `\u00a0=\u00a0${domains[variable][0][0]}` : "");
}

/**
 * @param {Recording} recording
 * @param {number} node
 */
export function nodeName(recording, node) {
  if (!recording.isDecision(node)) return node === 0 ? "The start" : "A restart";
  const ending = ["", ", a solution", ", a dead end"][recording.outcome[node]];
  return `Node ${figure(recording.counts.nodes[node])}: ${decision(recording.read(node))}${ending}`;
}

/** @param {State} state */
function action({ recording, node, step }) {
  if (step.atom === NONE) return node === 0 ? "At the start" : "Restart";
  const levels = recording.depth[node - 1] - recording.depth[node];
  if (levels <= 0) return `Try ${decision(step)}`;
  return `${step.jumped ? "Jump" : "Go"} back ${counted(levels, "level")} and try ${decision(step)}`;
}

/** @param {State} state */
function consequence(state) {
  const { recording, node, step: { failure, removals } } = state;
  if (failure) {
    const rule = ruleName(failure.constraint);
    if (failure.emptied !== NONE) return `a dead end, as ${rule} leaves ${problem.variables[failure.emptied]} no value`;
    if (failure.other !== NONE) return `it clashes with ${standing(state, failure.other)} under ${rule}`;
    return `a dead end, as ${rule} ${failure.constraint === NONE ? "finds a contradiction" : "cannot hold"}`;
  }
  if (recording.outcome[node] === Outcome.SOLVED) return `this is solution ${figure(recording.counts.solutions[node])}`;
  if (removals.length === 0) return node === 0 ? "every value is still possible" : "no clash so far";
  const values = counted(sizeOf(removals.map(({ low, high }) => [low, high])), "value");
  const variables = new Set(removals.map(({ variable }) => variable));
  const from = variables.size === 1 ? problem.variables[removals[0].variable] : counted(variables.size, "variable");
  return `${node === 0 ? "the givens and rules remove" : "propagation removes"} ${values} from ${from}`;
}

/** @type {(state: State) => string} What just happened. */
export const sentence = (state) => `${action(state)}: ${consequence(state)}.`;

/**
 * @param {State} state
 * @param {Loss} loss
 */
function reason({ recording }, { constraint, other, node }) {
  const since = recording.isDecision(node) ? decision(recording.read(node)) : "";
  if (constraint === BY_DECISION) return `set aside by the decision ${since}`;
  const partner = other === NONE ? "" : ` with ${problem.variables[other]}`;
  return `removed by ${ruleName(constraint)}${partner}, ${since ? `after ${since}` : "at the start"}`;
}

/**
 * Why a value has gone; or, with no value, why each of a variable's values has.
 * @param {State} state
 * @param {number} variable
 * @param {number | null} value
 */
export function explanation(state, variable, value) {
  const [name, domain] = [problem.variables[variable], state.domains[variable]];
  if (value !== null && !(isSingle(domain) && has(domain, value))) {
    const loss = has(problem.domains[variable], value) ? state.lossOf(variable, value) : null;
    return `${name} = ${value}: ${loss ? reason(state, loss) : has(domain, value) ? "still possible" : "never in its domain"}.`;
  }
  const reasons = new Set(state.losses[variable].flatMap((loss) => {
    const gone = without(without(loss.before, -Infinity, loss.low - 1), loss.high + 1, Infinity);
    if (gone.length === 0) return [];
    return `${loss.constraint === BY_DECISION ? "Others" : spell(gone)}: ${reason(state, loss)}.`;
  }));
  const heading = isSingle(domain) ? standing(state, variable) : `${name}: ${spell(domain) || "no value left"}`;
  const earlier = reasons.size > MOST_REASONS ? [`(${counted(reasons.size - MOST_REASONS, "earlier removal")})`] : [];
  return [heading, ...earlier, ...[...reasons].slice(-MOST_REASONS)].join("\n");
}

/** @type {(recording: Recording) => number} */
const nodesOf = ({ counts, last }) => counts.nodes[last];

/**
 * Says why a recording is not the whole search, if it is not.
 * @param {Recording} recording
 */
export function notice(recording) {
  const nodes = counted(nodesOf(recording), "node");
  const cap = nodesOf(recording) < problem.cap ? `size cap, after ${nodes}` : `cap of ${nodes}`;
  return {
    finished: "",
    cap: `The recording stops at its ${cap}. The search would go on.`,
    limit: `A time or node limit stopped this search after ${nodes}.`,
  }[recording.run.end];
}

/**
 * Compares the sizes of the searches.
 * @param {Recording[]} recordings
 */
export function verdict(recordings) {
  const [small, large = small] = recordings.slice().sort((a, b) => nodesOf(a) - nodesOf(b));
  /** @type {(recording: Recording) => string} */
  const size = (recording) => (recording.run.end === "finished" ? "" : "at least ") + counted(nodesOf(recording), "node");
  const first = `${capitalised(small.run.name)} takes ${size(small)}`;
  if (small === large) return `${first}.`;
  const ratio = nodesOf(large) / nodesOf(small);
  const comparable = recordings.every(({ run }) => run.end === "finished") && ratio >= 1.1 && ratio < Infinity;
  return `${first}; ${large.run.name} takes ${size(large)}${comparable ? `, ${figure(ratio)} times as many` : ""}.`;
}
