// The view that any model has: a row of values for each variable.
import { valueName } from "./names.js";
import { listed, sizeOf } from "./ranges.js";

/** @import { Place, Problem, View } from "./data.js" */

/** In the drawing's units, which are about a pixel each. */
const [TABLE_WIDTH, ROW, LETTER] = [340, 22, 7.5];
const [MOST_IN_ROW, MOST_IN_TABLE, LONGEST_NAME] = [40, 10_000, 20];

/**
 * @param {Problem} problem
 * @returns {View & { labels: [number, string][] }} With the height and the text of each row's name.
 */
export function tableOf(problem) {
  const { variables, domains } = problem;
  const names = variables.map((name) =>
    name.length > LONGEST_NAME ? `${name.slice(0, 8)}…${name.slice(9 - LONGEST_NAME)}` : name,
  );
  const left = 10 + LETTER * Math.max(0, ...names.map(({ length }) => length));
  const lists = domains.reduce((sum, domain) => sum + Math.min(sizeOf(domain), MOST_IN_ROW), 0) <= MOST_IN_TABLE;
  let top = 4;
  const places = domains.map((domain, variable) => {
    /** @type {Place["candidates"]} */
    const candidates =
      lists && sizeOf(domain) <= MOST_IN_ROW
        ? listed(domain).map((value) => [variable, value, valueName(problem, variable, value)])
        : [];
    const each = LETTER * (1.5 + Math.max(0, ...candidates.map(([, , text]) => text.length)));
    const across = Math.max(1, Math.floor((TABLE_WIDTH - left - 4) / each));
    const width = Math.min(TABLE_WIDTH - left - 4, each * (candidates.length || Infinity));
    const height = ROW * (Math.ceil(candidates.length / across) || 1);
    const area = /** @type {Place["area"]} */ ([left, top, width, height]);
    top += height + 2;
    return { area, candidates, variable, summarises: candidates.length === 0, showsValue: false, isOccupied: false };
  });
  return {
    area: [0, 0, TABLE_WIDTH, top + 2],
    layers: ["", "", ""],
    places,
    labels: places.map(({ area }, row) => [area[1] + ROW / 2, names[row]]),
  };
}
