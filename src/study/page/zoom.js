// How large the boards are.
import { find } from "./dom.js";
import { clamp } from "./ranges.js";

/** The first step fills the pane's width, and each further one magnifies by this much. */
const [MOST_ENLARGED, MAGNIFICATION] = [5, 1.6];
/** Boards grow by themselves no further than this, so that much of them stays in view. */
const MOST_FITTED = 2;

let enlarged = 0;

/** @param {number} steps */
export function enlarge(steps) {
  enlarged = clamp(enlarged + steps, 0, MOST_ENLARGED);
  const panes = find("#panes", HTMLElement);
  panes.classList.toggle("enlarged", enlarged > 0);
  panes.style.setProperty("--magnified", String(MAGNIFICATION ** Math.max(0, enlarged - 1)));
}

/**
 * Makes the boards as small as they can be while they can be read.
 * @param {() => boolean} isLegible
 */
export function fitBoards(isLegible) {
  enlarge(-enlarged);
  while (enlarged < MOST_FITTED && !isLegible()) enlarge(1);
}
