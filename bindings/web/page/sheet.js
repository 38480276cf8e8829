// The drawing that is played on: it zooms, and its spots are selected by pointer or by keyboard.
import { DIRECTIONS, areaAt, beside, pointOf, rectangle, reveal } from "../../../src/study/page/areas.js";
import { add, draw, find, painted } from "../../../src/study/page/dom.js";
import { clamp } from "../../../src/study/page/ranges.js";

/** @import { Area } from "../../../src/study/page/data.js" */
/** @typedef {{ svg: string, areas: Area[] }} Shown */

/** CSS pixels for each unit of a drawing, whose cells have 40: the least that a finger can hit, and the most. */
const [LEAST_SCALE, MOST_SCALE] = [0.6, 2];
const [ZOOM_FACTOR, LEAST_ZOOMED, MOST_ZOOMED] = [1.4, 0.05, 5];
/** A drag is looked at every so many units, so that a quick one skips nothing. */
const DRAG_STEP = 5;

export class Sheet {
  /** @param {(isTap: boolean) => void} selected A tap is also the end of a drag. */
  constructor(selected) {
    this.host = find("#sheet", HTMLElement);
    this.selected = selected;
    /** @type {SVGSVGElement[]} The first is played on. */
    this.drawings = [];
    /** @type {Area[]} */
    this.areas = [];
    /** @type {number[]} The selected spots, in the order in which they were passed. */
    this.path = [];
    this.zoom = 1;
    this.followPointer();
    let width = 0;
    new ResizeObserver(() => width !== (width = this.host.offsetWidth) && requestAnimationFrame(() => this.fit())).observe(
      this.host,
    );
  }

  /** @param {Shown[]} pictures */
  show(pictures) {
    const { scrollLeft, scrollTop } = this.host;
    this.host.replaceChildren();
    this.drawings = pictures.map(({ svg }) => add(this.host, "div").appendChild(find("svg", SVGSVGElement, painted(svg))));
    this.drawings.forEach((drawing) => drawing.setAttribute("aria-hidden", "true"));
    this.areas = pictures[0]?.areas ?? [];
    this.fit();
    this.host.scrollTo(scrollLeft, scrollTop);
    this.select(this.path);
  }

  /** Drawings fill the room, but stay large enough to hit, and then scroll. */
  fit(factor = 1) {
    const size = this.drawings[0]?.viewBox.baseVal;
    if (!size) return;
    const room = { width: this.host.offsetWidth - 4, height: parseFloat(getComputedStyle(this.host).maxHeight) - 4 };
    const abreast = room.width / this.drawings.length >= size.width * LEAST_SCALE ? this.drawings.length : 1;
    const fitted = clamp(Math.min(room.width / abreast / size.width, room.height / size.height), LEAST_SCALE, MOST_SCALE);
    const scale = clamp(fitted * this.zoom * factor, LEAST_ZOOMED, MOST_ZOOMED);
    this.zoom = scale / fitted;
    for (const drawing of this.drawings) {
      const { width, height } = drawing.viewBox.baseVal;
      Object.assign(drawing.style, { width: `${Math.floor(width * scale)}px`, height: `${Math.floor(height * scale)}px` });
    }
    // A finger pans a drawing that is larger than its room, and otherwise draws on it.
    this.host.classList.toggle(
      "pans",
      size.width * scale > room.width + 1 || size.height * scale * (this.drawings.length / abreast) > room.height + 1,
    );
  }

  /** @param {1 | -1} direction */
  enlarge(direction) {
    this.fit(ZOOM_FACTOR ** direction);
    reveal(this.host, this.host.querySelector(".selection rect"));
  }

  /** @param {number[]} path */
  select(path) {
    this.path = path.filter((spot) => spot >= 0 && spot < this.areas.length);
    this.host.querySelector(".selection")?.remove();
    if (this.drawings.length === 0) return;
    const outlines = draw(this.drawings[0], "g", { class: "selection" });
    for (const spot of this.path) draw(outlines, "rect", { ...rectangle(this.areas[spot]), rx: 3 });
  }

  /**
   * Follows an arrow key, and tells whether it was one. With Shift the selection grows.
   * @param {KeyboardEvent} event
   */
  steer({ key, shiftKey }) {
    const direction = DIRECTIONS[key];
    if (!direction) return false;
    const next = beside(this.areas, this.path.at(-1) ?? -1, direction);
    this.select([...(shiftKey ? this.path.filter((spot) => spot !== next) : []), next]);
    reveal(this.host, this.host.querySelector(".selection rect:last-child"));
    this.selected(false);
    return true;
  }

  /** @private */
  followPointer() {
    const { host } = this;
    /** @type {DOMPoint | null} */
    let last = null;
    host.onpointerdown = (event) => {
      const isOnDrawing = event.target instanceof Node && this.drawings[0]?.contains(event.target);
      if (event.button !== 0 || !event.isPrimary || !isOnDrawing) return;
      last = pointOf(this.drawings[0], event);
      host.setPointerCapture(event.pointerId);
      this.select([areaAt(this.areas, last)]);
    };
    host.onpointermove = (event) => {
      if (!last || !event.isPrimary || this.drawings.length === 0) return;
      const [from, to] = [last, pointOf(this.drawings[0], event)];
      const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / DRAG_STEP);
      const passed = Array.from({ length: steps }, (_, step) => (step + 1) / steps).map((share) =>
        areaAt(this.areas, { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) }),
      );
      last = to;
      const [path, end] = [[...new Set([...this.path, ...passed])], passed.at(-1) ?? -1];
      // The spot under the pointer comes last, as the far corner of a rectangle or the end of a move.
      this.select(end === path[0] ? path : [...path.filter((spot) => spot !== end), end]);
    };
    host.onpointerup = () => {
      if (last) this.selected(true);
      last = null;
    };
    host.onpointercancel = () => {
      last = null;
      this.select([]);
    };
  }
}
