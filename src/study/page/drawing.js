// Draws a search tree, with work that depends on the canvas's size more than on the tree's.
import { Outcome } from "./data.js";
import { clamp } from "./ranges.js";
import { nodeLabel } from "./names.js";

/** @import { Camera } from "./camera.js" */
/** @typedef {Record<"accent" | "bad" | "good" | "card" | "ink", string>} Palette */

/** In CSS pixels: a narrower subtree is one vertical stroke; and the spacings that leave room for shapes and labels. */
const [STROKE, SHAPES, LABELS] = [3, 6, 19];
const UNVISITED_ALPHA = 0.4;

/**
 * What there is to draw of the nodes `from..=to`.
 * @param {Camera} camera
 * @param {number} from
 * @param {number} to
 */
function survey(camera, from, to) {
  const { recording, firstLeaf, lastBelow, deepest, scaleX, scaleY, left, top, width, height } = camera;
  /** @type {number[]} */
  const nodes = [];
  const tops = new Float32Array(Math.ceil(width / STROKE) + 1).fill(Infinity);
  const bottoms = new Float32Array(tops.length).fill(-Infinity);
  const latestInBand = new Float64Array(Math.ceil(height / STROKE) + 2).fill(-Infinity);
  for (let node = 0; node <= to; node++) {
    const end = lastBelow[node];
    const [start, stop] = [left + firstLeaf[node] * scaleX, left + firstLeaf[end] * scaleX];
    const [x, y] = [camera.x(node), camera.y(node)];
    const band = clamp(Math.floor(y / STROKE), 0, latestInBand.length - 1);
    const outside = stop < -LABELS || start > width + LABELS || y > height + LABELS;
    // Of the edges that leave the canvas, only a family's outermost says anything.
    const telling = !outside || node === recording.parent[node] + 1 || end === lastBelow[recording.parent[node]];
    const hasRoom = Math.min(scaleX, scaleY) >= STROKE || Math.abs(x - latestInBand[band]) >= STROKE;
    if (node >= from && telling && y > -scaleY && hasRoom) {
      latestInBand[band] = x;
      nodes.push(node);
    }
    if (outside || end < from) {
      node = end;
    } else if (scaleX < STROKE && stop - start < STROKE && node >= from && end <= to) {
      const column = clamp(Math.floor(x / STROKE), 0, tops.length - 1);
      tops[column] = Math.min(tops[column], y);
      bottoms[column] = Math.max(bottoms[column], top + deepest[node] * scaleY);
      node = end;
    }
  }
  return { nodes, tops, bottoms };
}

/** One frame. */
export class Drawing {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {Palette} palette
   */
  constructor(pen, camera, palette) {
    this.pen = pen;
    this.camera = camera;
    this.palette = palette;
    this.spacing = Math.min(camera.scaleX, camera.scaleY);
    this.radius = this.spacing >= LABELS ? Math.min(12, this.spacing * 0.42) : clamp(this.spacing * 0.33, 2, 4.5);
  }

  /**
   * The search as it stands at a node: solid where it has been, faint where it will go.
   * @param {number} current
   */
  search(current) {
    const { pen, camera, palette } = this;
    pen.clearRect(0, 0, camera.width, camera.height);
    pen.lineCap = pen.lineJoin = "round";
    if (camera.recording.broken) this.walk(current);
    else this.tree(current);
    this.node(current, 1);
    pen.beginPath();
    pen.arc(camera.x(current), camera.y(current), Math.max(8, this.radius + 4), 0, 2 * Math.PI);
    [pen.strokeStyle, pen.lineWidth] = [palette.ink, 2];
    pen.stroke();
  }

  /**
   * Min-conflicts has no tree, so each move is joined to the one before.
   * @private
   * @param {number} current
   */
  walk(current) {
    const { pen, camera, palette } = this;
    this.axes();
    const stride = Math.ceil(1 / camera.scaleX);
    const inView = [...camera.across.keys()].filter(
      (node) => node >= stride && node % stride === 0 && Math.abs(2 * camera.x(node) - camera.width) < 2 * camera.width,
    );
    const future = inView.filter((node) => node > current);
    const past = inView.filter((node) => node <= current);
    [pen.strokeStyle, pen.globalAlpha] = [palette.ink, UNVISITED_ALPHA];
    this.edges(future, 1.5, (node) => node - stride);
    [pen.strokeStyle, pen.globalAlpha] = [palette.accent, 1];
    this.edges(past, 2, (node) => node - stride);
    if (this.spacing < SHAPES) this.solutions(current);
    else for (const node of inView) this.node(node, node <= current ? 1 : UNVISITED_ALPHA);
  }

  /**
   * The highest and the lowest value of a chart, each with its level, and what runs across it.
   * @private
   */
  axes() {
    const { pen, camera, palette } = this;
    const highest = camera.deepest[0];
    [pen.font, pen.fillStyle, pen.textBaseline] = ["11px system-ui, sans-serif", palette.ink, "middle"];
    for (const value of [0, highest]) {
      const y = camera.top + (highest - value) * camera.scaleY;
      [pen.textAlign, pen.globalAlpha] = ["left", 1];
      pen.fillText(String(value), 0, y - 8);
      pen.globalAlpha = UNVISITED_ALPHA / 2;
      pen.fillRect(0, y, camera.width, 1);
    }
    [pen.textAlign, pen.globalAlpha] = ["center", 1];
    pen.fillText("moves →", camera.width / 2, camera.height - 6);
  }

  /**
   * @private
   * @param {number} current
   */
  tree(current) {
    const { camera, palette } = this;
    const [future, past] = [survey(camera, current + 1, camera.recording.last), survey(camera, 0, current)];
    this.branches(future, palette.ink, UNVISITED_ALPHA * 0.7);
    this.branches(past, palette.accent, 0.85);
    this.path(current);
    if (this.spacing >= SHAPES) {
      for (const node of future.nodes) this.node(node, UNVISITED_ALPHA);
      for (const node of past.nodes) this.node(node, 1);
    } else {
      this.solutions(current);
    }
  }

  /**
   * @private
   * @param {ReturnType<typeof survey>} part
   * @param {string} colour
   * @param {number} alpha
   */
  branches({ nodes, tops, bottoms }, colour, alpha) {
    const { pen } = this;
    [pen.strokeStyle, pen.fillStyle, pen.globalAlpha] = [colour, colour, alpha];
    const belowRoot = nodes.filter((node) => node > 0);
    this.edges(belowRoot, this.spacing >= SHAPES ? 1.5 : 1 / devicePixelRatio);
    tops.forEach((top, column) => {
      if (bottoms[column] > top) pen.fillRect(column * STROKE + 1, top, 1, bottoms[column] - top);
    });
    pen.globalAlpha = 1;
  }

  /**
   * The way down from the root, without the turns that are too small to see.
   * @private
   * @param {number} current
   */
  path(current) {
    const { camera } = this;
    const turns = [current];
    for (let node = current; node > 0;) {
      node = camera.recording.parent[node];
      const below = turns[turns.length - 1];
      if (node === 0 || Math.abs(camera.x(node) - camera.x(below)) + camera.y(below) - camera.y(node) >= STROKE) turns.push(node);
    }
    this.pen.strokeStyle = this.palette.ink;
    this.edges(turns.slice(0, -1), 2, (_, index) => turns[index + 1]);
  }

  /**
   * The edge above each node. Short paths are much quicker to fill than one that crosses itself.
   * @private
   * @param {number[]} nodes
   * @param {number} width
   * @param {(node: number, index: number) => number} parentOf
   */
  edges(nodes, width, parentOf = (node) => this.camera.recording.parent[node]) {
    const { pen, camera } = this;
    pen.lineWidth = width;
    pen.beginPath();
    nodes.forEach((node, index) => {
      const above = parentOf(node, index);
      const [fromX, fromY, x, y] = [camera.x(above), camera.y(above), camera.x(node), camera.y(node)];
      pen.moveTo(fromX, fromY);
      if (camera.scaleY < SHAPES * 2 || camera.recording.broken) pen.lineTo(x, y);
      else pen.bezierCurveTo(fromX, (fromY + y) / 2, x, (fromY + y) / 2, x, y);
      if (index % 32 < 31) return;
      pen.stroke();
      pen.beginPath();
    });
    pen.stroke();
  }

  /**
   * Solutions stay visible however small the rest is drawn.
   * @private
   * @param {number} current
   */
  solutions(current) {
    let latest = -LABELS;
    for (const node of this.camera.recording.solved) {
      const x = this.camera.x(node);
      if (x < latest + SHAPES || x > this.camera.width) continue;
      latest = x;
      this.node(node, node <= current ? 1 : UNVISITED_ALPHA);
    }
  }

  /**
   * A diamond for a solution, a cross for a dead end, a ring where a limit has cut the search off, and otherwise a disc.
   * @private
   * @param {number} node
   * @param {number} alpha
   */
  node(node, alpha) {
    const { pen, camera, palette, radius } = this;
    const [x, y, outcome] = [camera.x(node), camera.y(node), camera.recording.outcome[node]];
    const labelled = this.spacing >= LABELS;
    pen.beginPath();
    if (outcome === Outcome.FAILED) {
      const arm = Math.min(4, radius * 0.8);
      for (const slope of [arm, -arm]) {
        pen.moveTo(x - arm, y - slope);
        pen.lineTo(x + arm, y + slope);
      }
      [pen.strokeStyle, pen.lineWidth, pen.globalAlpha] = [palette.bad, labelled ? 2 : 1.5, alpha];
      pen.stroke();
    } else {
      const [solved, reach] = [outcome === Outcome.SOLVED, Math.max(5, radius * 1.25)];
      if (solved) {
        pen.moveTo(x, y - reach);
        pen.lineTo(x + reach, y);
        pen.lineTo(x, y + reach);
        pen.lineTo(x - reach, y);
      } else pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fillStyle = palette.card;
      pen.fill();
      [pen.fillStyle, pen.strokeStyle, pen.globalAlpha] = [solved ? palette.good : palette.accent, palette.accent, alpha];
      if (outcome === Outcome.CUT_OFF) pen.stroke();
      else pen.fill();
    }
    if (labelled) {
      const [label, beneath] = [nodeLabel(camera.recording, node), outcome === Outcome.FAILED];
      pen.font = `600 ${Math.max(10, radius)}px system-ui, sans-serif`;
      [pen.textAlign, pen.textBaseline] = ["center", "middle"];
      pen.fillStyle = beneath ? palette.bad : alpha < 1 || outcome === Outcome.CUT_OFF ? palette.ink : palette.card;
      pen.fillText(label, x, y + (beneath ? 12 : 0.5), radius * 1.8);
    }
    pen.globalAlpha = 1;
  }
}
