// Shows a state in the model's layout, and explains whatever is pointed at.
import { problem } from "./data.js";
import { find } from "./dom.js";
import { boardPainter, cellsPainter } from "./grids.js";
import { clamp } from "./ranges.js";
import { tablePainter } from "./table.js";
import { explanation } from "./words.js";

/** @import { Painter } from "./grids.js" */
/** @import { State } from "./state.js" */

const TIP_GAP = 16;
const tip = find("#tip", HTMLElement);

/**
 * @param {MouseEvent} pointer
 * @param {string} text Empty to hide the tip.
 */
export function showTip({ clientX, clientY }, text) {
  tip.hidden = !text;
  tip.textContent = text;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const above = clientY - height - TIP_GAP;
  tip.style.translate = `${clamp(clientX - width / 2, 4, innerWidth - width - 4)}px ${above > 0 ? above : clientY + TIP_GAP}px`;
}

export function hideTip() {
  tip.hidden = true;
}

/**
 * @param {HTMLElement} host
 * @param {() => State} current
 * @returns {Painter}
 */
export function puzzlePainter(host, current) {
  /** @param {MouseEvent} event */
  const explain = (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const [variable, value] = [target.closest(".variable")?.getAttribute("data-variable"), target.dataset.value];
    showTip(event, variable ? explanation(current(), Number(variable), value ? Number(value) : null) : "");
  };
  host.addEventListener("pointermove", explain);
  host.addEventListener("click", explain);
  host.addEventListener("pointerleave", hideTip);

  const { layout } = problem;
  const picture = layout.kind === "board" ? boardPainter(host, layout) : layout.kind === "cells" ? cellsPainter(host, layout) : null;
  return picture ?? tablePainter(host);
}
