// One view of the problem at a step: its picture, its constraint graph or its table.
import { DIRECTIONS, areaAt, beside, middleOf, pointOf, rectangle, reveal } from "./areas.js";
import { NONE } from "./data.js";
import { draw, painted } from "./dom.js";
import { Marks } from "./marks.js";
import { valueName } from "./names.js";
import { has, isSingle } from "./ranges.js";

/** @import { Area, Place, Shape, View } from "./data.js" */
/** @import { State } from "./state.js" */

/** Values with these names tint their nodes. */
const COLOURS = /^(red|green|blue|yellow|orange|purple|pink|brown|cyan|magenta|violet|gr[ae]y|black|gold)$/i;
/** In the drawing's units: the margin around a shape, and the width that a picture with no board grows from. */
const [SHAPE_MARGIN, LEAST_WIDTH] = [6, 320];

/** In CSS pixels: the smallest text that can be read, and the smallest cell. A cell is 40 units high. */
const [LEAST_TEXT, LEAST_CELL] = [7, 16];

/** @type {(a: Area, b: Area) => Area} */
function around(a, b) {
  const [left, top] = [0, 1].map((axis) => Math.min(a[axis], b[axis] - SHAPE_MARGIN));
  const [right, bottom] = [0, 1].map((axis) => Math.max(a[axis] + a[axis + 2], b[axis] + b[axis + 2] + SHAPE_MARGIN));
  return [left, top, right - left, bottom - top];
}

export class Board {
  /**
   * @param {HTMLElement} host
   * @param {View & { labels?: [number, string][] }} view
   * @param {boolean} hasShapes Whether it is the picture, which the search's shapes belong to.
   * @param {{ selected: () => void, choose?: (variable: number, value: number) => void }} events
   */
  constructor(host, view, hasShapes, events) {
    host.replaceChildren();
    this.isTable = host.classList.toggle("scrolls", Boolean(view.labels));
    this.host = host;
    this.view = view;
    this.hasShapes = hasShapes;
    host.classList.toggle("wide", !this.isTable && (view.places.length === 0 || view.area[2] > 1.25 * view.area[3]));
    host.style.setProperty("--aspect", String(this.isTable ? 1 : Math.max(1, Math.min(2.5, view.area[2] / view.area[3]))));
    this.svg = draw(host, "svg", { "aria-hidden": "true", viewBox: view.area.join(" ") });
    /** Each layer of the view, with a group after it for the shapes. */
    this.layers = view.layers.map((markup) => this.svg.appendChild(painted(markup)) && draw(this.svg, "g"));
    this.washes = draw(this.svg, "g", { class: "washes" });
    this.layers[0].after(this.washes);
    const pencil = draw(this.svg, "g", { class: "marks" });
    for (const [y, text] of view.labels ?? []) draw(pencil, "text", { x: 4, y, dy: "0.35em", class: "label" }).textContent = text;
    this.marks = view.places.map((place) => new Marks(pencil, place, this.isTable));
    this.outlines = draw(this.svg, "g", { class: "outlines" });
    /** @type {Map<number, Place[]>} */
    this.placesOf = new Map();
    for (const place of view.places) {
      for (const variable of new Set([place.variable ?? NONE, ...place.candidates.map(([own]) => own)])) {
        (this.placesOf.get(variable) ?? this.placesOf.set(variable, []).get(variable))?.push(place);
      }
    }
    /** @type {Map<Shape, Element[]>} */
    this.shown = new Map();
    /** @type {Place | null} */
    this.selected = null;
    /** Whether a click or a key has made the selection, which then stays as the pointer moves. */
    this.isPinned = false;
    this.listen(host, events);
  }

  get isLegible() {
    const scale = this.svg.getScreenCTM()?.a ?? 1;
    const sizes = [...this.svg.querySelectorAll("text[font-size]")].map((text) => Number(text.getAttribute("font-size")));
    return 40 * scale >= LEAST_CELL && sizes.every((size) => size * scale >= LEAST_TEXT);
  }

  /** @param {State} state */
  paint(state) {
    const origin = state.origins();
    // A search's solution is shown whole, but a person should still see which values are their own.
    const isWhole = state.isSettled && state.entry.solution && state.recording.ending.stop !== "by hand";
    /** @type {(variable: number) => boolean} */
    const isForced = (variable) => !isWhole && origin(variable) === "forced";
    if (this.hasShapes) this.showShapes(state, isForced);
    for (const marks of this.marks) marks.paint(state, (variable) => (this.placesOf.get(variable)?.length ?? 0) > 1, isForced);
    this.washes.replaceChildren();
    this.outlines.replaceChildren();
    this.washGivens(state);
    this.tintByName(state);
    const { decision, failure, nogood, repair } = state.entry;
    const { target } = state.change;
    const { isSettled } = state;
    const [emptied, blamed] = (isSettled && failure) || [NONE, NONE];
    const culprits = [blamed, ...(isSettled && nogood ? nogood[1] : []), ...(repair?.broken?.[0] ?? [])];
    const current = target?.[0] ?? decision?.[0] ?? NONE;
    this.highlight(state, emptied, "emptied");
    for (const variable of culprits) this.highlight(state, variable, "blamed");
    this.highlight(state, current, isSettled && failure ? "current failing" : "current");
    this.highlight(state, target?.[1] ?? repair?.partner ?? NONE, "partner");
    if (target) this.link(state, current, target[1], "arc");
    else this.link(state, emptied === NONE ? current : emptied, blamed, "clash");
    if (this.selected) draw(this.outlines, "rect", { ...rectangle(this.selected.area), class: "selected" });
    if (!this.isPinned) reveal(this.host, this.outlines.querySelector(".current"));
  }

  /**
   * @private
   * @param {State} state
   */
  washGivens({ recording: { problem } }) {
    for (const { area, variable, candidates } of this.view.places) {
      const isGiven =
        variable === null ? candidates.some(([own, value]) => problem.givens[own] === value) : problem.givens[variable] !== null;
      if (isGiven) draw(this.washes, "rect", { ...rectangle(area), class: "given" });
    }
  }

  /**
   * @private
   * @param {State} state
   * @param {(variable: number) => boolean} isForced
   */
  showShapes({ path, recording, domains }, isForced) {
    /** @type {Map<string | Shape, Shape>} A cell has room for one text, so the latest wins. */
    const latest = new Map();
    for (const { shapes } of path)
      for (const index of shapes)
        latest.set(recording.shapes[index].slot?.join() ?? recording.shapes[index], recording.shapes[index]);
    const wanted = new Set([...latest.values()].filter(({ variable }) => variable === null || domains[variable].length > 0));
    for (const [shape, elements] of this.shown) {
      if (!wanted.has(shape) && this.shown.delete(shape)) elements.forEach((element) => element.remove());
    }
    for (const shape of wanted) {
      if (this.shown.has(shape)) continue;
      const elements = shape.layers.flatMap((markup, layer) => (markup ? this.layers[layer].appendChild(painted(markup)) : []));
      this.shown.set(shape, elements);
    }
    for (const [{ variable }, elements] of this.shown) {
      for (const element of elements) element.classList.toggle("forced", variable !== null && isForced(variable));
    }
    const [left, top, width, height] = this.view.area;
    const least = /** @type {Area} */ ([left, top, this.view.layers.some(Boolean) ? width : LEAST_WIDTH, height]);
    this.svg.setAttribute("viewBox", [...wanted].reduce((all, { area }) => (area ? around(all, area) : all), least).join(" "));
  }

  /**
   * @private
   * @param {State} state
   */
  tintByName({ domains, recording: { problem } }) {
    for (const { area, variable, showsValue } of this.view.places) {
      if (!showsValue || variable === null || !isSingle(domains[variable])) continue;
      const name = valueName(problem, variable, domains[variable][0][0]);
      if (COLOURS.test(name)) draw(this.washes, "rect", { ...rectangle(area), rx: 5, fill: name, opacity: 0.35 });
    }
  }

  /**
   * Where a variable stands if it has one value, and otherwise everywhere that it might.
   * @private
   * @param {State} state
   * @param {number} variable
   */
  whereIs({ domains }, variable) {
    const [places, domain] = [variable === NONE ? [] : (this.placesOf.get(variable) ?? []), domains[variable]];
    const taken = places.filter(
      ({ candidates }) => isSingle(domain) && candidates.some(([own, value]) => own === variable && has(domain, value)),
    );
    return taken.length > 0 ? taken : places;
  }

  /**
   * @private
   * @param {State} state
   * @param {number} variable
   * @param {string} look
   */
  highlight(state, variable, look) {
    const places = this.whereIs(state, variable);
    for (const { area } of places) {
      draw(this.washes, "rect", { ...rectangle(area), class: look });
      if (places.length <= 2) draw(this.outlines, "rect", { ...rectangle(area), rx: 3, class: look, "data-variable": variable });
    }
  }

  /**
   * An arrow from one variable to another, if each has one place.
   * @private
   * @param {State} state
   * @param {number} from
   * @param {number} to
   * @param {string} look
   */
  link(state, from, to, look) {
    const ends = [from, to].map((variable) => this.whereIs(state, variable));
    if (this.isTable || ends.some(({ length }) => length !== 1) || ends[0][0] === ends[1][0]) return;
    const [[x1, y1], [x2, y2]] = ends.map(([{ area }]) => middleOf(area));
    const length = Math.hypot(x2 - x1, y2 - y1);
    const [start, end] = ends.map(
      ([{ area }]) => Math.min(0.4, area[2] / 2 / Math.abs(x2 - x1), area[3] / 2 / Math.abs(y2 - y1)) * length,
    );
    const transform = `translate(${x1} ${y1}) rotate(${(Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI})`;
    const head = look === "arc" ? "m-8 -6l8 6l-8 6" : "";
    draw(this.outlines, "path", {
      d: `M${start} 0H${length - end}${head}`,
      transform,
      class: look,
      "data-ends": [from, to].join(),
    });
  }

  /**
   * @private
   * @param {HTMLElement} host
   * @param {{ selected: () => void, choose?: (variable: number, value: number) => void }} events
   */
  listen(host, { selected, choose }) {
    const { places } = this.view;
    const areas = places.map(({ area }) => area);
    /** @type {(place: Place | undefined, isPinned: boolean) => void} */
    const select = (place, isPinned) => {
      this.isPinned = isPinned && Boolean(place);
      if ((place ?? null) === this.selected) return;
      this.selected = place ?? null;
      selected();
    };
    /** @type {(event: MouseEvent) => Place | undefined} */
    const under = (event) => places[areaAt(areas, pointOf(this.svg, event))];
    const chooseLone = () =>
      this.selected?.candidates.length === 1 && choose?.(this.selected.candidates[0][0], this.selected.candidates[0][1]);
    host.onpointermove = (event) => event.pointerType === "mouse" && !choose && !this.isPinned && select(under(event), false);
    host.onclick = (event) => {
      const place = under(event);
      // A second click lets the selection follow the pointer again.
      select(place, Boolean(choose) || !this.isPinned || place !== this.selected);
      const { variable, value } = event.target instanceof SVGTextElement ? event.target.dataset : {};
      if (variable && value) choose?.(Number(variable), Number(value));
      else chooseLone();
    };
    host.onkeydown = (event) => {
      const direction = DIRECTIONS[event.key];
      if (event.altKey || (!direction && event.key !== "Enter" && event.key !== "Escape")) return;
      if (event.key !== "Escape") event.preventDefault();
      const from = this.selected ? places.indexOf(this.selected) : NONE;
      if (event.key === "Enter") chooseLone();
      else select(direction && places[beside(areas, from, direction, this.isTable ? 0 : 2)], true);
      reveal(host, this.outlines.querySelector(".selected"));
    };
  }
}
