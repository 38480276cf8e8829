// The layout of any model: a row of values for each variable. Only the rows in sight exist.
import { NONE, problem } from "./data.js";
import { add, write } from "./dom.js";
import { Marks } from "./marks.js";
import { listValues, spell } from "./ranges.js";

/** @import { Painter } from "./grids.js" */
/** @import { State } from "./state.js" */

/** A domain with more values is written as ranges. */
const MAX_LISTED = 16;
const SPARE_ROWS = 2;

/**
 * @param {HTMLElement} sheet
 * @param {number} variable
 */
function addRow(sheet, variable) {
  const row = add(sheet, "row");
  row.style.setProperty("--index", String(variable));
  add(row, "name", problem.variables[variable]);
  const values = listValues([problem.domains[variable]], MAX_LISTED);
  return { marks: new Marks(row, variable, values ?? []), ranges: values ? null : add(row, "ranges") };
}

/**
 * @param {HTMLElement} host
 * @returns {Painter}
 */
export function tablePainter(host) {
  const count = problem.variables.length;
  const table = add(host, "table", count === 0 ? "This model has no variables." : "");
  if (count === 0) return () => {};
  const sheet = add(table, "sheet");
  sheet.style.setProperty("--rows", String(count));
  sheet.style.setProperty("--letters", String(Math.max(...problem.variables.map((name) => name.length))));
  /** @type {Map<number, ReturnType<typeof addRow>>} */
  const rows = new Map();

  /** @param {State} state */
  const paintRows = (state) => {
    const rowHeight = sheet.offsetHeight / count;
    const first = Math.max(0, Math.floor(table.scrollTop / rowHeight) - SPARE_ROWS);
    const end = Math.min(count, Math.ceil((table.scrollTop + table.clientHeight) / rowHeight) + SPARE_ROWS);
    for (const [variable, { marks }] of rows) {
      if (variable >= first && variable < end) continue;
      marks.element.remove();
      rows.delete(variable);
    }
    for (let variable = first; variable < end; variable++) {
      const row = rows.get(variable) ?? addRow(sheet, variable);
      rows.set(variable, row);
      if (row.marks.paint(state) && row.ranges) write(row.ranges, spell(state.domains[variable]) || "no value");
    }
  };

  return (state) => {
    const rowHeight = sheet.offsetHeight / count;
    const top = state.step.variable * rowHeight;
    const hidden = top < table.scrollTop || top + rowHeight > table.scrollTop + table.clientHeight;
    if (state.step.variable !== NONE && hidden) table.scrollTop = top - table.clientHeight / 2;
    table.onscroll = () => paintRows(state);
    paintRows(state);
  };
}
