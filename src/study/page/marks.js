// The pencil marks of one place: the values that are left, those that have just gone, and crosses.
import { draw, write } from "./dom.js";
import { spell } from "./names.js";
import { has, isSingle } from "./ranges.js";

/** @import { Area, Place } from "./data.js" */
/** @import { State } from "./state.js" */

/** A letter's width as a share of its size; and the largest size of a pencil mark, in the drawing's units. */
const [LETTER_SHAPE, LARGEST_MARK] = [0.58, 14];
/** The share of a place that its marks spread over, which keeps them off its lines. */
const SPREAD = 0.9;

/**
 * The grid of `count` texts of `length` letters that lets them be largest.
 * @param {Area} area
 * @param {number} count
 * @param {number} length
 */
function arrange([, , width, height], count, length) {
  const grids = Array.from({ length: count }, (_, index) => {
    const [columns, rows] = [count - index, Math.ceil(count / (count - index))];
    const size = Math.min(LARGEST_MARK, width / columns / (LETTER_SHAPE * (length + 0.5)), (0.98 * height) / rows);
    return { columns, rows, size };
  });
  const spare = (/** @type {typeof grids[0]} */ { columns, rows }) => columns * rows - count;
  return grids.reduce((best, grid) =>
    grid.size > best.size + 0.01 || (grid.size > best.size - 0.01 && spare(grid) < spare(best)) ? grid : best,
  );
}

export class Marks {
  /**
   * @param {SVGElement} layer
   * @param {Place} place
   * @param {boolean} isRow Whether it is a row of the table, where every value stays in view.
   */
  constructor(layer, place, isRow) {
    const { area, candidates, summarises, showsValue } = place;
    const [left, top, width, height] = area;
    this.place = place;
    this.isRow = isRow;
    /** A lone candidate, such as a queen's square, is crossed out and not written. */
    this.isLone = candidates.length === 1 && !isRow && !showsValue;
    /** @type {SVGElement[]} */
    this.marks = [];
    if (this.isLone) {
      const [at, arm] = place.isOccupied ? [0.82, 3] : [0.5, 0.17 * Math.min(width, height)];
      const [x, y] = [left + at * width, top + at * height];
      const cross = `M${x - arm} ${y - arm}L${x + arm} ${y + arm}M${x + arm} ${y - arm}L${x - arm} ${y + arm}`;
      this.marks = [draw(layer, "path", { d: cross })];
    } else if (candidates.length > 0) {
      const longest = Math.max(...candidates.map(([, , text]) => text.length));
      const { columns, rows, size } = arrange(area, candidates.length, longest);
      this.marks = candidates.map(([, , text], index) => {
        const x = left + width * (0.5 + SPREAD * (((index % columns) + 0.5) / columns - 0.5));
        const y = top + height * (0.5 + SPREAD * ((Math.floor(index / columns) + 0.5) / rows - 0.5));
        const mark = draw(layer, "text", { x, y: y + 0.35 * size, "font-size": size });
        mark.textContent = text || "·";
        return mark;
      });
    }
    this.marks.forEach((mark, index) =>
      Object.assign(mark.dataset, { variable: candidates[index][0], value: candidates[index][1] }),
    );
    this.summary =
      summarises || showsValue ? draw(layer, "text", { x: left + width / 2, y: top + height / 2, dy: "0.35em" }) : null;
  }

  /**
   * @param {State} state
   * @param {(variable: number) => boolean} isShown Whether the picture shows the one value that a variable has.
   * @param {(variable: number) => boolean} isForced
   */
  paint(state, isShown, isForced) {
    const { candidates, variable } = this.place;
    const { domains, node, stage } = state;
    /** @type {(candidate: Place["candidates"][0]) => boolean} */
    const isTaken = ([own, value]) => isSingle(domains[own]) && has(domains[own], value);
    const isFilled = !this.isRow && (Boolean(state.isSettled && state.entry.solution) || candidates.some(isTaken));
    candidates.forEach((candidate, index) => {
      const [own, value] = candidate;
      const loss = has(domains[own], value) ? undefined : state.lossOf(own, value);
      const isFresh = loss && loss.node === node && loss.stage === stage && loss.words;
      let look = loss ? "gone" : "open";
      if (isTaken(candidate)) look = "taken";
      else if (isFresh && (node > 0 || stage > 0 || this.isRow)) look = "fresh";
      if (isFilled || (this.isLone && (!loss || (!loss.words && isShown(own)))))
        look = look === "taken" ? "unseen taken" : "unseen";
      else if (look === "gone" && !this.isLone && !this.isRow) look = "unseen";
      if (look === "taken" && isForced(own)) look += " forced";
      if (this.marks[index].getAttribute("class") !== look) this.marks[index].setAttribute("class", look);
    });
    if (!this.summary || variable === null) return;
    this.summarise(this.summary, state, variable);
    this.summary.classList.toggle("forced", isSingle(domains[variable]) && isForced(variable));
  }

  /**
   * @private
   * @param {SVGElement} summary
   * @param {State} state
   * @param {number} variable
   */
  summarise(summary, { domains, recording: { problem } }, variable) {
    const { area, summarises, showsValue } = this.place;
    const domain = domains[variable];
    const isWritten = isSingle(domain) ? showsValue || this.isRow : summarises;
    const text = isWritten ? spell(problem, variable, domain, this.isRow ? 6 : 2) : "";
    if (summary.textContent === text) return;
    write(summary, text);
    const size = Math.min(isSingle(domain) ? 16 : LARGEST_MARK, area[2] / (LETTER_SHAPE * (text.length + 0.5)));
    summary.setAttribute("font-size", String(size));
    summary.setAttribute("class", isSingle(domain) ? "taken" : "open");
  }
}
