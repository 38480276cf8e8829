// How variables and values look at a node, as class names of `puzzle.css`. All the layouts share them.
import { Atom, NONE, Outcome, problem } from "./data.js";
import { add } from "./dom.js";
import { has, isSingle } from "./ranges.js";
import { BY_DECISION } from "./state.js";

/** @import { State } from "./state.js" */

/**
 * @param {State} state
 * @param {number} variable
 */
function variableLook({ domains, losses, node, recording, step }, variable) {
  const [domain, latest] = [domains[variable], losses[variable].at(-1)];
  const classes = [];
  if (!latest) classes.push("untouched");
  if (domain.length === 0) classes.push("emptied");
  if (isSingle(domain)) {
    // The search also "decides" a variable that has only its given value.
    const narrowing = losses[variable].findLast(({ before }) => !isSingle(before));
    const given = !narrowing || narrowing.constraint === problem.constraints.length - 1;
    const decided = latest?.constraint === BY_DECISION || recording.outcome[node] === Outcome.SOLVED;
    classes.push("single", given ? "given" : decided ? "decided" : "forced");
  }
  if (step.variable === variable) classes.push("current");
  if (step.failure?.emptied === NONE) {
    if (step.failure.other === variable || (step.variable === variable && step.atom === Atom.EQUAL)) classes.push("clash");
  }
  return classes.join(" ");
}

/**
 * @param {State} state
 * @param {number} variable
 * @param {number} value
 */
function valueLook(state, variable, value) {
  if (!has(problem.domains[variable], value)) return "absent";
  const loss = state.lossOf(variable, value);
  if (!loss) return "open";
  if (loss.constraint === BY_DECISION) return "aside";
  return loss.node === state.node && loss.node > 0 ? "gone fresh" : "gone";
}

/** A variable's element, with one inside it for each of `values`. */
export class Marks {
  /**
   * @param {HTMLElement} element
   * @param {number} variable
   * @param {number[]} values
   * @param {(value: number) => string} label
   */
  constructor(element, variable, values, label = String) {
    element.dataset.variable = String(variable);
    this.element = element;
    this.variable = variable;
    this.base = `variable ${element.className}`;
    const list = add(element, "values");
    this.values = values.map((value) => {
      const mark = add(list, "value", label(value));
      mark.dataset.value = String(value);
      return { value, mark };
    });
    /** @type {unknown[]} What the last painting depended on. */
    this.painted = [];
  }

  /**
   * Returns whether anything changed.
   * @param {State} state
   */
  paint(state) {
    const { variable } = this;
    const [look, latest] = [variableLook(state, variable), state.losses[variable].at(-1)];
    const inputs = [look, latest, latest?.node === state.node];
    if (inputs.every((input, index) => input === this.painted[index])) return false;
    this.painted = inputs;
    this.element.className = `${this.base} ${look}`;
    for (const { value, mark } of this.values) {
      const className = `value ${valueLook(state, variable, value)}`;
      if (mark.className !== className) mark.className = className;
    }
    return true;
  }
}
