// Where each node of a tree lies, and which part of the tree is in view.
import { clamp } from "./ranges.js";

/** @import { Recording } from "./recording.js" */

/** In CSS pixels: the canvas's margin, the widest spacing, and the spacing at which zooming stops. */
const [MARGIN, WIDEST, CLOSEST] = [18, 64, 32];

/** Leaves are one unit apart, in order; a parent is midway between its first and last child. */
export class Camera {
  /** @param {Recording} recording */
  constructor(recording) {
    const { depth, parent, last } = recording;
    let leaves = 0;
    this.recording = recording;
    this.firstLeaf = depth.map((level, node) => (node === last || depth[node + 1] <= level ? leaves++ : leaves));
    this.leaves = leaves;
    /** The last node of each subtree. */
    this.lastBelow = depth.map((_, node) => node);
    this.deepest = depth.slice();
    this.across = Float64Array.from(this.firstLeaf);
    // Backwards, a node's last child comes first, and its first child just before the node itself.
    for (let node = last; node > 0; node--) {
      const above = parent[node];
      if (this.lastBelow[above] === above)
        [this.lastBelow[above], this.across[above]] = [this.lastBelow[node], this.across[node]];
      if (above === node - 1) this.across[above] = (this.across[above] + this.across[node]) / 2;
      this.deepest[above] = Math.max(this.deepest[above], this.deepest[node]);
    }
    this.level = depth;
    if (recording.broken) this.chart(recording.broken);
    this.zoom = this.mostZoom = 1;
    this.width = this.height = 0;
    /** Pixels for each leaf and for each level. */
    this.scaleX = this.scaleY = 1;
    /** Where the first leaf and the root are on the canvas. */
    this.left = this.top = 0;
  }

  /**
   * Lays the nodes out from left to right instead, each at its height.
   * @private
   * @param {Int32Array} heights
   */
  chart(heights) {
    const highest = heights.reduce((most, height) => Math.max(most, height), 1);
    this.level = heights.map((height) => highest - height);
    this.across = Float64Array.from(heights.keys());
    [this.leaves, this.deepest[0]] = [heights.length, highest];
  }

  /** @param {number} node */
  x(node) {
    return this.left + this.across[node] * this.scaleX;
  }

  /** @param {number} node */
  y(node) {
    return this.top + this.level[node] * this.scaleY;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    [this.width, this.height] = [width, height];
    this.zoomBy(1, 0, 0);
  }

  /**
   * Zooms about a point of the canvas.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   */
  zoomBy(factor, x, y) {
    const fitX = Math.min(WIDEST, Math.max(1, this.width - 2 * MARGIN) / Math.max(1, this.leaves - 1));
    const fitY = Math.min(WIDEST, Math.max(1, this.height - 2 * MARGIN) / Math.max(1, this.deepest[0]));
    this.mostZoom = CLOSEST / Math.min(fitX, fitY);
    this.zoom = clamp(this.zoom * factor, 1, this.mostZoom);
    const [scaleX, scaleY] = [fitX, fitY].map((fit) => clamp(fit * this.zoom, fit, CLOSEST));
    this.left = x - ((x - this.left) * scaleX) / this.scaleX;
    this.top = y - ((y - this.top) * scaleY) / this.scaleY;
    [this.scaleX, this.scaleY] = [scaleX, scaleY];
    this.panBy(0, 0);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  panBy(x, y) {
    /** @type {(start: number, length: number, room: number) => number} */
    const confined = (start, length, room) =>
      length < room - 2 * MARGIN ? (room - length) / 2 : clamp(start, room - MARGIN - length, MARGIN);
    this.left = confined(this.left + x, (this.leaves - 1) * this.scaleX, this.width);
    this.top = confined(this.top + y, this.deepest[0] * this.scaleY, this.height);
  }

  /**
   * Brings a node into view.
   * @param {number} node
   */
  follow(node) {
    /** @type {(at: number, room: number) => number} */
    const shift = (at, room) => (at < MARGIN || at > room - MARGIN ? room / 2 - at : 0);
    this.panBy(shift(this.x(node), this.width), shift(this.y(node), this.height));
  }

  /**
   * The node nearest to a point of the canvas, if any is within a finger's width.
   * @param {number} x
   * @param {number} y
   */
  nodeAt(x, y) {
    let [nearest, least] = [/** @type {number | null} */ (null), CLOSEST ** 2];
    for (let node = 0; node <= this.recording.last; node++) {
      const distance = (this.x(node) - x) ** 2 + (this.y(node) - y) ** 2;
      if (distance < least) [nearest, least] = [node, distance];
    }
    return nearest;
  }
}
