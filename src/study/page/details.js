// The lists beside a board: the reasons at the selected place, AC-3's queue, and the nogoods.
import { Atom } from "./data.js";
import { add } from "./dom.js";
import { arcName, counted, decisionName, figure, nogoodName } from "./names.js";
import { has, listed, sizeOf } from "./ranges.js";
import { biography, fate, losses } from "./words.js";

/** @import { Place } from "./data.js" */
/** @import { State } from "./state.js" */

const [MOST_LINES, MOST_ARCS, MOST_NOGOODS, MOST_CHOICES] = [30, 40, 8, 60];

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

/**
 * The values that can be chosen at a place. A flag's place also offers the value that it does not draw.
 * @param {State} state
 * @param {Place} place
 * @returns {[number, number][]}
 */
function choicesAt({ domains, recording: { problem } }, { variable, candidates }) {
  const own = variable ?? (candidates.length === 1 && sizeOf(problem.domains[candidates[0][0]]) === 2 ? candidates[0][0] : null);
  if (own === null) return candidates.filter(([each, value]) => has(domains[each], value)).map(([each, value]) => [each, value]);
  const lowest = domains[own]
    .slice(0, MOST_CHOICES)
    .map(([low, high]) => /** @type {const} */ ([low, Math.min(high, low + MOST_CHOICES)]));
  return listed(lowest)
    .slice(0, MOST_CHOICES)
    .map((value) => [own, value]);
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
      ? place.candidates.map(([variable, value]) => fate(state, variable, value))
      : biography(state, place.variable);
  const choices = add(host, "p");
  for (const [variable, value] of choose ? choicesAt(state, place) : []) {
    add(choices, "button", decisionName(state.recording.problem, [variable, Atom.EQUAL, value])).onclick = () =>
      choose?.(variable, value);
  }
  section(host, "why", "Selected", lines.slice(0, MOST_LINES));
}

/**
 * @param {HTMLElement} host
 * @param {State} state
 */
export function showWorkings(host, state) {
  const {
    recording: { problem, entries },
    entry,
    node,
    change,
  } = state;
  host.replaceChildren();
  if (entry.revisions) {
    const { queue } = state;
    const items = section(host, "queue", `Queue: ${queue.length > 0 ? counted(queue.length, "arc") : "empty"}`, [
      ...queue.slice(0, MOST_ARCS).map((arc) => arcName(problem, arc)),
      ...(queue.length > MOST_ARCS ? [`and ${figure(queue.length - MOST_ARCS)} more`] : []),
    ]);
    if (state.stage > 0)
      items.slice(queue.length - (change.queued?.length ?? 0), MOST_ARCS).forEach((item) => item.classList.add("new"));
  }
  /** @type {string[]} */
  const nogoods = [];
  for (let at = node; at >= 0 && nogoods.length < MOST_NOGOODS; at--) {
    const { nogood } = entries[at];
    if (nogood) nogoods.push(nogoodName(nogood));
  }
  if (nogoods.length > 0) section(host, "nogoods", "Latest nogoods", nogoods);
  if (change.removals) section(host, "losses", "Removed at this step", losses(state, MOST_LINES));
}
