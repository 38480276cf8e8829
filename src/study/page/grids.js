// The two pictures: a chequered board, and a grid of cells. Each declines a puzzle too large to draw that way.
import { NONE, problem } from "./data.js";
import { add, write } from "./dom.js";
import { Marks } from "./marks.js";
import { isSingle, listValues } from "./ranges.js";

/** @import { BoardLayout, CellsLayout } from "./data.js" */
/** @import { State } from "./state.js" */
/** @typedef {(state: State) => void} Painter */

const MAX_SIDE = 64;
const MAX_PENCIL_MARKS = 16;

/**
 * @param {HTMLElement} host
 * @param {string} className
 * @param {Record<string, number>} sizes Custom properties for the styles.
 */
function addGrid(host, className, sizes) {
  const grid = add(host, `grid ${className}`);
  for (const [name, size] of Object.entries(sizes)) grid.style.setProperty(`--${name}`, String(size));
  return grid;
}

/**
 * Draws a line between two squares that clash.
 * @param {HTMLElement} line
 * @param {{ row: number, column: number }[]} ends
 */
function join(line, ends) {
  line.hidden = ends.length !== 2 || ends.some(({ row, column }) => row < 0 || column < 0);
  if (line.hidden) return;
  const [from, to] = ends;
  const [across, down] = [to.column - from.column, to.row - from.row];
  /** @type {(count: number) => string} */
  const squares = (count) => `calc(var(--side) * ${count})`;
  line.style.left = squares(from.column + 0.5);
  line.style.top = squares(from.row + 0.5);
  line.style.width = squares(Math.hypot(across, down));
  line.style.rotate = `${Math.atan2(down, across)}rad`;
}

/**
 * @param {HTMLElement} host
 * @param {BoardLayout} layout
 * @returns {Painter | null}
 */
export function boardPainter(host, { rows, mark }) {
  const values = listValues(rows.map((row) => problem.domains[row]), MAX_SIDE);
  if (!values?.length || rows.length > MAX_SIDE) return null;
  const board = addGrid(host, "board", { rows: rows.length, columns: values.length });
  const marks = rows.map((row) => new Marks(add(board, "rank"), row, values, () => mark));
  const line = add(board, "attack");
  return (state) => {
    for (const row of marks) row.paint(state);
    const { variable, failure } = state.step;
    const pair = failure?.emptied === NONE ? [variable, failure.other] : [];
    const standing = pair.filter((end) => end !== NONE && isSingle(state.domains[end]));
    join(line, standing.map((end) => ({ row: rows.indexOf(end), column: values.indexOf(state.domains[end][0][0]) })));
  };
}

/**
 * @param {HTMLElement} host
 * @param {CellsLayout} layout
 * @returns {Painter | null}
 */
export function cellsPainter(host, { height, width, cells, boxHeight, boxWidth }) {
  if (cells.length === 0 || Math.max(height, width) > MAX_SIDE) return null;
  const domains = cells.map((cell) => problem.domains[cell]);
  const values = listValues(domains, MAX_PENCIL_MARKS) ?? [];
  const digits = domains.flat(2).reduce((most, bound) => Math.max(most, String(bound).length), 1);
  const across = Math.ceil(Math.sqrt(values.length)) || 1;
  const grid = addGrid(host, "cells", { rows: height, columns: width, across, digits });
  const views = cells.map((variable, index) => {
    const [row, column] = [Math.floor(index / width), index % width];
    const rules = [row > 0 && row % boxHeight === 0 ? "box-top" : "", column > 0 && column % boxWidth === 0 ? "box-left" : ""];
    const cell = add(grid, ["cell", ...rules].join(" "));
    return { marks: new Marks(cell, variable, values), digit: add(cell, "digit") };
  });
  return (state) => {
    for (const { marks, digit } of views) {
      const domain = state.domains[marks.variable];
      if (marks.paint(state)) write(digit, isSingle(domain) ? String(domain[0][0]) : "");
    }
  };
}
