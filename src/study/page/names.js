// Numbers, values and nodes, as the model names them.
import { Atom } from "./data.js";
import { listed, sizeOf } from "./ranges.js";

/** @import { Arc, Problem, Ranges } from "./data.js" */
/** @import { Recording } from "./recording.js" */

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const MOST_SPELT = 12;

/** @type {(count: number) => string} */
export const figure = (count) => NUMBERS.format(count);
/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @type {(problem: Problem, variable: number, value: number) => string} */
export const valueName = ({ words }, variable, value) => words[variable]?.[value] ?? String(value);
/** @type {(problem: Problem, arc: Arc) => string} */
export const arcName = ({ variables }, [variable, other]) => `${variables[variable]} -> ${variables[other]}`;
/** @type {(problem: Problem, variable: number, value: number) => string} */
export const equation = (problem, variable, value) => `${problem.variables[variable]} = ${valueName(problem, variable, value)}`;

/**
 * Such as "red, blue" or "1, 3..70, …".
 * @param {Problem} problem
 * @param {number} variable
 * @param {Ranges} ranges
 * @param {number} most How many items to spell out.
 */
export function spell(problem, variable, ranges, most = MOST_SPELT) {
  const items =
    problem.words[variable] || sizeOf(ranges) <= most
      ? listed(ranges).map((value) => valueName(problem, variable, value))
      : ranges.map(([low, high]) => (low === high ? `${low}` : `${low}..${high}`));
  return items.slice(0, most).join(", ") + (items.length > most ? ", …" : "");
}

/**
 * The few letters that fit on a node of the tree.
 * @param {Recording} recording
 * @param {number} node
 */
export function nodeLabel({ entries, problem }, node) {
  const { decision, jumped } = entries[node];
  if (!decision) return jumped ? "↩" : "";
  const [variable, atom, value] = decision;
  const word = problem.words[variable]?.[value];
  const short = word === "true" ? "T" : word === "false" ? "F" : word?.slice(0, 3);
  return (atom === Atom.EQUAL ? "" : "=≠≤≥"[atom]) + (short ?? value);
}

/**
 * @param {Recording} recording
 * @param {number} node
 */
export function nodeName({ entries, counts }, node) {
  const { decision, jumped, sentence } = entries[node];
  return (decision || jumped ? `Node ${figure(counts.nodes[node])}. ` : "") + sentence;
}
