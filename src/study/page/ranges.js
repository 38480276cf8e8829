// Sets of integers as ranges, which may be far too large to list.

/** @import { Ranges } from "./data.js" */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(ranges: Ranges) => number} */
export const sizeOf = (ranges) => ranges.reduce((size, [low, high]) => size + (high - low + 1), 0);

/** @type {(ranges: Ranges, value: number) => boolean} */
export const has = (ranges, value) => ranges.some(([low, high]) => low <= value && value <= high);

/** @type {(ranges: Ranges) => boolean} */
export const isSingle = (ranges) => ranges.length === 1 && ranges[0][0] === ranges[0][1];

/**
 * @param {Ranges} ranges
 * @param {number} from
 * @param {number} to
 * @returns {Ranges}
 */
export function without(ranges, from, to) {
  /** @type {[number, number][]} */
  const kept = [];
  for (const [low, high] of ranges) {
    if (low < from) kept.push([low, Math.min(high, from - 1)]);
    if (high > to) kept.push([Math.max(low, to + 1), high]);
  }
  return kept;
}

/** @type {(ranges: Ranges) => number[]} */
export const listed = (ranges) =>
  ranges.flatMap(([low, high]) => Array.from({ length: high - low + 1 }, (_, rank) => low + rank));
