// What the page says of a step, and of the values that have gone.
import { Atom, NONE } from "./data.js";
import { arcName, counted, decisionName, figure, nogoodName, ruleName, spell, valueName } from "./names.js";
import { has, isSingle, sizeOf, without } from "./ranges.js";
import { BY_DECISION, removalsOf } from "./state.js";

/** @import { Repair } from "./data.js" */
/** @import { Loss, State } from "./state.js" */

/**
 * A variable's name, with its value if it has one.
 * @param {State} state
 * @param {number} variable
 */
function standing({ domains, recording: { problem } }, variable) {
  return isSingle(domains[variable])
    ? decisionName(problem, [variable, Atom.EQUAL, domains[variable][0][0]])
    : problem.variables[variable];
}

/** @param {State} state */
function action({ recording: { problem, depth, entries, ending }, node, entry, path }) {
  const levels = entry.before ? 0 : depth[node - 1] - depth[node];
  if (entry.decision) {
    const tried = decisionName(problem, entry.decision);
    if (levels > 0) return `${entry.jumped ? "Jump" : "Go"} back ${counted(levels, "level")} and try ${tried}`;
    return `${ending.stop === "by hand" ? "Choose" : "Try"} ${tried}`;
  }
  if (!entry.jumped) return node === 0 ? "At the start" : "Restart";
  const kept = path.map((above) => entries[above.node].decision).findLast(Boolean);
  return `Jump back to ${kept ? decisionName(problem, kept) : "the start"} and apply the nogood`;
}

/** @param {State} state */
function ending(state) {
  const {
    recording,
    node,
    entry: { failure, solution, nogood },
  } = state;
  if (!state.isSettled) return "";
  if (solution && !solution.counts) return "this is a solution, but another form of it is the one that counts";
  if (solution?.objective) return `this solution scores ${solution.objective}, the best so far`;
  if (solution) return `this is solution ${figure(recording.counts.solutions[node])}`;
  if (!failure) return "";
  const [[emptied, rule, other], learned] = [failure, nogood ? `. Learn the nogood ${nogoodName(nogood)}` : ""];
  if (emptied !== NONE && emptied === state.entry.decision?.[0] && rule === NONE && !state.entry.removals)
    return "that value has been ruled out already";
  if (emptied !== NONE)
    return `a dead end, as ${ruleName(recording, rule)} leaves ${recording.problem.variables[emptied]} no value${learned}`;
  if (other !== NONE) return `it clashes with ${standing(state, other)} under ${ruleName(recording, rule)}`;
  return `a dead end, as ${ruleName(recording, rule)} ${rule === NONE ? "finds a contradiction" : "cannot hold"}${learned}`;
}

/** @param {State} state */
function propagation({ recording: { problem }, node, entry }) {
  const [removals, queued] = [removalsOf(entry), entry.queued ? `${counted(entry.queued.length, "arc")} to revise` : ""];
  if (removals.length === 0) return queued || (node === 0 ? "every value is still possible" : "no clash so far");
  const values = counted(sizeOf(removals.map(({ low, high }) => [low, high])), "value");
  const variables = new Set(removals.map(({ variable }) => variable));
  const from = variables.size === 1 ? problem.variables[removals[0].variable] : counted(variables.size, "variable");
  return `${node === 0 ? "the givens and rules remove" : "propagation removes"} ${values} from ${from}${queued && `; ${queued}`}`;
}

/** @param {State} state */
function revision({ recording, change }) {
  if (!change.target) return "The remaining arcs, too many to show, are revised";
  const [{ problem }, [variable, rule, other]] = [recording, change.target];
  const heading = `Revise ${other === NONE ? `${problem.variables[variable]} by ${ruleName(recording, rule)}` : arcName(problem, [variable, other])}`;
  if (!change.removals) return `${heading}: every value has support, so nothing goes`;
  const gone = spell(
    problem,
    variable,
    removalsOf(change).map(({ low, high }) => [low, high]),
  );
  const joined = change.queued
    ? `; ${counted(change.queued.length, "arc")} join${change.queued.length === 1 ? "s" : ""} the queue`
    : "";
  return `${heading}: ${problem.variables[variable]} loses ${gone}${joined}`;
}

/**
 * @param {State} state
 * @param {Repair} repair
 */
function move({ recording: { problem }, entry: { decision, solution }, node }, { from, partner, conflicts }) {
  if (solution) return "No rule is broken: this is a solution";
  if (!decision) return node === 0 ? "At the start, no variable has a value" : "Restart, with every variable to be placed anew";
  const [variable, , to] = decision;
  const [name, value] = [problem.variables[variable], valueName(problem, variable, to)];
  const swap = partner === null ? "" : `, swapping with ${problem.variables[partner]}`;
  const done =
    from === null
      ? `Place ${name} at ${value}`
      : from === to
        ? `Keep ${name} at ${value}`
        : `Move ${name} from ${valueName(problem, variable, from)} to ${value}${swap}`;
  return `${done}: it has ${conflicts === 0 ? "no conflict" : counted(conflicts, "conflict")}`;
}

/** @param {State} state What just happened. */
export function sentence(state) {
  const [{ entry, stage }, end] = [state, ending(state)];
  if (entry.repair) return `${move(state, entry.repair)}.`;
  return stage > 0 ? `${revision(state)}${end && `; ${end}`}.` : `${action(state)}: ${end || propagation(state)}.`;
}

/**
 * @param {State} state
 * @param {Loss} loss
 */
function reason({ recording }, { rule, other, node }) {
  const {
    problem,
    entries: {
      [node]: { decision, jumped, repair },
    },
  } = recording;
  if (repair) return "not its value just now";
  if (rule === BY_DECISION && decision) return `set aside by the decision ${decisionName(problem, decision)}`;
  const since = decision ? `after ${decisionName(problem, decision)}` : jumped ? "after a jump" : "at the start";
  return `removed by ${ruleName(recording, rule)}${other === NONE ? "" : ` with ${problem.variables[other]}`}, ${since}`;
}

/**
 * Whether a variable may still have a value, and if not, why.
 * @param {State} state
 * @param {number} variable
 * @param {number} value
 */
export function fate(state, variable, value) {
  const [loss, domain] = [state.lossOf(variable, value), state.domains[variable]];
  const verdict = has(domain, value) || !loss ? (isSingle(domain) ? "its only value" : "still possible") : reason(state, loss);
  return `${decisionName(state.recording.problem, [variable, Atom.EQUAL, value])}: ${verdict}.`;
}

/**
 * What a variable has left, and why each other value has gone, the latest first.
 * @param {State} state
 * @param {number} variable
 */
export function biography(state, variable) {
  const [{ problem }, domain] = [state.recording, state.domains[variable]];
  const reasons = new Set(
    state.losses[variable].flatMap((loss) => {
      const gone = without(without(loss.before, -Infinity, loss.low - 1), loss.high + 1, Infinity);
      return gone.length === 0
        ? []
        : `${loss.rule === BY_DECISION ? "Others" : spell(problem, variable, gone)}: ${reason(state, loss)}.`;
    }),
  );
  const left = domain.length === 0 ? "has no value left" : `may be ${spell(problem, variable, domain)}`;
  return [
    `${isSingle(domain) ? standing(state, variable) : `${problem.variables[variable]} ${left}`}.`,
    ...[...reasons].reverse(),
  ];
}

/**
 * The first removals of this very step.
 * @param {State} state
 * @param {number} most
 */
export function losses({ recording, change }, most) {
  const [{ problem }, removals] = [recording, removalsOf(change)];
  const lines = removals.slice(0, most).map(({ variable, low, high, rule, other }) => {
    const partner = other === NONE ? "" : `, with ${problem.variables[other]}`;
    return `${problem.variables[variable]} loses ${spell(problem, variable, [[low, high]])} (${recording.rules[rule] ?? "propagation"}${partner})`;
  });
  return removals.length > most ? [...lines, `and ${figure(removals.length - most)} more`] : lines;
}
