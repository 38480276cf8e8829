// The search tree's canvas: click a node or walk to it by the arrow keys, drag to pan, zoom by buttons or with Ctrl and the wheel.
import { Camera } from "./camera.js";
import { NONE } from "./data.js";
import { find } from "./dom.js";
import { Drawing } from "./drawing.js";
import { nodeName } from "./names.js";

/** @import { Palette } from "./drawing.js" */
/** @import { Recording } from "./recording.js" */

export const ZOOM_STEP = 2;
/** A pointer that moves further than this, in CSS pixels, is dragging. */
const CLICK_SLACK = 5;

export class Tree {
  /**
   * @param {HTMLElement} host
   * @param {Recording} recording
   * @param {(node: number) => void} choose
   */
  constructor(host, recording, choose) {
    this.canvas = find("canvas", HTMLCanvasElement, host);
    this.camera = new Camera(recording);
    this.current = 0;
    this.closer = find(".caption .in", HTMLButtonElement, host);
    this.further = find(".caption .out", HTMLButtonElement, host);
    this.closer.onclick = () => this.zoom(ZOOM_STEP);
    this.further.onclick = () => this.zoom(1 / ZOOM_STEP);
    /** @type {Palette | null} */
    this.palette = null;
    this.listen(choose);
    new ResizeObserver(() => this.measure()).observe(this.canvas);
  }

  /** @param {Recording} recording */
  load(recording) {
    const { width, height, zoom } = this.camera;
    this.camera = Object.assign(new Camera(recording), { zoom });
    this.camera.resize(width, height);
    this.current = 0;
  }

  /** Reads the canvas's size and colours, which is too slow to do for every frame. */
  measure() {
    const style = getComputedStyle(this.canvas);
    const [accent, bad, good, card, ink] = ["accent", "bad", "good", "card", "ink"].map((name) =>
      style.getPropertyValue(`--${name}`),
    );
    this.palette = { accent, bad, good, card, ink };
    this.camera.resize(this.canvas.clientWidth, this.canvas.clientHeight);
    this.show(this.current);
  }

  /** @param {number} node */
  show(node) {
    this.current = node;
    this.camera.follow(node);
    this.draw();
  }

  /**
   * Zooms about the current node.
   * @param {number} factor
   */
  zoom(factor) {
    this.camera.zoomBy(factor, this.camera.x(this.current), this.camera.y(this.current));
    this.show(this.current);
  }

  /**
   * The node that an arrow key leads to: the parent, the first child, or the nearest at the same depth.
   * @private
   * @param {string} key
   * @returns {number | undefined}
   */
  neighbour(key) {
    const [{ depth, parent }, node] = [this.camera.recording, this.current];
    return {
      ArrowUp: parent[node],
      ArrowDown: parent[node + 1] === node ? node + 1 : NONE,
      ArrowLeft: node > 0 ? depth.lastIndexOf(depth[node], node - 1) : NONE,
      ArrowRight: depth.indexOf(depth[node], node + 1),
    }[key];
  }

  /** @private */
  draw() {
    const { canvas, camera } = this;
    const [width, height] = [camera.width, camera.height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    [this.closer.disabled, this.further.disabled] = [camera.zoom >= camera.mostZoom, camera.zoom <= 1];
    const pen = canvas.getContext("2d");
    if (!pen || !this.palette) return;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    new Drawing(pen, camera, this.palette).search(this.current);
  }

  /**
   * @private
   * @param {(node: number) => void} choose
   */
  listen(choose) {
    const { canvas } = this;
    let [lastX, lastY, travelled] = [0, 0, 0];
    canvas.onpointerdown = (event) => {
      [lastX, lastY, travelled] = [event.clientX, event.clientY, 0];
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) {
        const node = this.camera.nodeAt(event.offsetX, event.offsetY);
        canvas.title = node === null ? "" : nodeName(this.camera.recording, node);
        return;
      }
      const [x, y] = [event.clientX - lastX, event.clientY - lastY];
      [lastX, lastY, travelled] = [event.clientX, event.clientY, travelled + Math.hypot(x, y)];
      this.camera.panBy(x, y);
      this.draw();
    };
    canvas.onkeydown = (event) => {
      const node = this.neighbour(event.key);
      if (node === undefined || event.altKey) return;
      event.preventDefault();
      if (node !== NONE) choose(node);
    };
    canvas.onclick = (event) => {
      const node = this.camera.nodeAt(event.offsetX, event.offsetY);
      if (node !== null && travelled <= CLICK_SLACK) choose(node);
    };
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.camera.zoomBy(ZOOM_STEP ** (-event.deltaY / 100), event.offsetX, event.offsetY);
      this.draw();
    };
  }
}
