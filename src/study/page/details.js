// The lists beside a board: the reasons at the selected place, AC-3's queue, and the nogoods.
import { add, brief } from "./dom.js";
import { arcName, counted, equation, figure, spell, valueName } from "./names.js";
import { has, isSingle, listed, sizeOf } from "./ranges.js";

/** @import { Place } from "./data.js" */
/** @import { Loss, State } from "./state.js" */

const [MOST_LINES, MOST_ARCS, MOST_NOGOODS, MOST_CHOICES] = [30, 60, 8, 60];

/**
 * @param {HTMLElement} host
 * @param {string} className
 * @param {string} heading
 * @param {string[]} lines
 */
function section(host, className, heading, lines) {
  const part = Object.assign(add(host, "div"), { className });
  add(part, "h3", heading);
  const list = lines.length > 0 ? add(part, "ul") : part;
  return lines.map((line) => add(list, "li", line));
}

/** @type {(lines: string[], most: number) => string[]} */
const shortened = (lines, most) =>
  lines.length > most ? [...lines.slice(0, most), `and ${figure(lines.length - most)} more`] : lines;

/** @type {(state: State, loss: Loss) => string} */
const reason = ({ recording }, { words, node }) => `${words ?? "set aside"} at “${recording.entries[node].title}”`;

/**
 * Whether a variable may still have a value, and if not, why.
 * @param {State} state
 * @param {number} variable
 * @param {number} value
 */
function aboutValue(state, variable, value) {
  const loss = state.lossOf(variable, value);
  const open = isSingle(state.domains[variable]) ? state.origins()(variable) : "still possible";
  const why = !loss ? open : state.entry.repair ? "not its value just now" : reason(state, loss);
  return `${equation(state.recording.problem, variable, value)}: ${why}`;
}

/**
 * What a variable has left, and why each other value has gone, the latest first.
 * @param {State} state
 * @param {number} variable
 */
function aboutVariable(state, variable) {
  const { problem } = state.recording;
  const domain = state.domains[variable];
  const left =
    domain.length === 0 ? "has no value left" : `${isSingle(domain) ? "=" : "may be"} ${spell(problem, variable, domain)}`;
  const losses = state.entry.repair ? [] : state.losses[variable];
  const reasons = losses.map((loss) => (loss.words ? "" : "other values are ") + reason(state, loss));
  const origin = isSingle(domain) ? `: ${state.origins()(variable)}` : "";
  return [`${problem.variables[variable]} ${left}${origin}`, ...new Set(reasons.reverse())];
}

/**
 * The values that can be chosen at a place. A flag's place also offers the value that it does not draw.
 * @param {State} state
 * @param {Place} place
 * @returns {[number, number][]}
 */
function choicesAt({ domains, recording: { problem } }, { variable, candidates }) {
  const own = variable ?? (candidates.length === 1 && sizeOf(problem.domains[candidates[0][0]]) === 2 ? candidates[0][0] : null);
  if (own === null) return candidates.filter(([each, value]) => has(domains[each], value)).map(([each, value]) => [each, value]);
  return sizeOf(domains[own]) > MOST_CHOICES ? [] : listed(domains[own]).map((value) => [own, value]);
}

/**
 * A box to type any value in, for a variable that has too many for buttons.
 * @param {HTMLElement} host
 * @param {State} state
 * @param {number} variable
 * @param {(variable: number, value: number) => void} choose
 */
function offerAnyValue(host, { domains, recording: { problem } }, variable, choose) {
  const [form, domain] = [add(host, "form"), domains[variable]];
  if (problem.words[variable]) {
    const menu = add(add(form, "label", `${problem.variables[variable]} = `), "select");
    menu.append(...listed(domain).map((value) => new Option(valueName(problem, variable, value), String(value))));
  } else {
    const [min, max] = [domain[0][0], domain[domain.length - 1][1]].map(String);
    Object.assign(add(add(form, "label", `${problem.variables[variable]} = `), "input"), {
      type: "number",
      required: true,
      min,
      max,
    });
  }
  add(form, "button", "Choose");
  form.onsubmit = (event) => {
    event.preventDefault();
    const box = /** @type {HTMLInputElement} */ (form.elements[0]);
    if (has(domain, Number(box.value))) return choose(variable, Number(box.value));
    box.setCustomValidity(`It may be ${spell(problem, variable, domain)}`);
    box.reportValidity();
    box.oninput = () => box.setCustomValidity("");
  };
}

/**
 * @param {HTMLElement} host
 * @param {State} state
 * @param {Place | null} place
 * @param {(variable: number, value: number) => void} [choose]
 */
export function showReasons(host, state, place, choose) {
  host.replaceChildren();
  if (!place) return;
  const lines =
    place.variable === null
      ? place.candidates.map(([variable, value]) => aboutValue(state, variable, value))
      : aboutVariable(state, place.variable);
  const choices = add(host, "p");
  for (const [variable, value] of choose ? choicesAt(state, place) : []) {
    add(choices, "button", equation(state.recording.problem, variable, value)).onclick = () => choose?.(variable, value);
  }
  if (choose && place.variable !== null && sizeOf(state.domains[place.variable]) > MOST_CHOICES)
    offerAnyValue(host, state, place.variable, choose);
  section(host, "why", "Selected", shortened(lines, MOST_LINES));
}

/**
 * @param {HTMLElement} host
 * @param {State} state
 */
export function showWorkings(host, state) {
  const { entry, node, change } = state;
  const { problem, entries } = state.recording;
  host.replaceChildren();
  if (entry.revisions) {
    const { queue } = state;
    const arcs = queue.map((arc) => arcName(problem, arc));
    const heading = `Queue: ${queue.length > 0 ? counted(queue.length, "arc") : "empty"}`;
    const items = section(host, "queue", heading, shortened(arcs, MOST_ARCS));
    if (state.stage > 0)
      items.slice(queue.length - (change.queued?.length ?? 0), MOST_ARCS).forEach((item) => item.classList.add("new"));
  }
  /** @type {string[]} */
  const nogoods = [];
  for (let at = node; at >= 0 && nogoods.length < MOST_NOGOODS; at--) {
    const { nogood } = entries[at];
    if (nogood) nogoods.push(brief(nogood[0]));
  }
  if (nogoods.length > 0) section(host, "nogoods", "Latest nogoods", nogoods);
  const removals = change.removals?.map(([, , words]) => words);
  if (removals) section(host, "losses", "Removed at this step", shortened(removals, MOST_LINES));
}
