// The areas of a drawing: which one a pointer is over, and which one an arrow key leads to.

/** @import { Area } from "./data.js" */

/** @type {Record<string, [number, number] | undefined>} */
export const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(area: Area) => [number, number]} */
export const middleOf = ([left, top, width, height]) => [left + width / 2, top + height / 2];
/** @type {(area: Area) => Record<string, number>} */
export const rectangle = ([x, y, width, height]) => ({ x, y, width, height });

/** @type {(svg: SVGSVGElement, event: MouseEvent) => DOMPoint} Where a pointer is, in the drawing's units. */
export const pointOf = (svg, { clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());

/**
 * The position of the smallest area that has a point, or -1.
 * @param {Area[]} areas
 * @param {{ x: number, y: number }} point
 */
export function areaAt(areas, { x, y }) {
  let found = -1;
  areas.forEach(([left, top, width, height], index) => {
    const isInside = x >= left && x < left + width && y >= top && y < top + height;
    if (isInside && (found < 0 || width < areas[found][2])) found = index;
  });
  return found;
}

/**
 * The position of the nearest area in a direction, or else that of the one that it starts from.
 * @param {Area[]} areas
 * @param {number} from
 * @param {[number, number]} direction
 * @param {number} straightness How much more a step aside counts than a step ahead.
 */
export function beside(areas, from, [right, down], straightness = 2) {
  if (from < 0) return areas.length > 0 ? 0 : from;
  const [x, y] = middleOf(areas[from]);
  let [nearest, least] = [from, Infinity];
  areas.map(middleOf).forEach(([ownX, ownY], index) => {
    const [ahead, aside] = [(ownX - x) * right + (ownY - y) * down, Math.abs((ownX - x) * down + (ownY - y) * right)];
    if (ahead > 1 && ahead + straightness * aside < least) [nearest, least] = [index, ahead + straightness * aside];
  });
  return nearest;
}

/**
 * Scrolls a box, and not the page, until it shows one of its parts.
 * @param {Element} box
 * @param {Element | null} part
 */
export function reveal(box, part) {
  if (!part || (box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight)) return;
  const [room, own] = [box.getBoundingClientRect(), part.getBoundingClientRect()];
  if (own.left < room.left || own.right > room.right) box.scrollLeft += own.left + own.width / 2 - room.left - room.width / 2;
  if (own.top < room.top || own.bottom > room.bottom) box.scrollTop += own.top + own.height / 2 - room.top - room.height / 2;
}
