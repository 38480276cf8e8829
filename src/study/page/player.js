// Moves the sides through their searches together, a node each at every step.
import { find, write } from "./dom.js";
import { hideTip } from "./puzzle.js";
import { clamp } from "./ranges.js";
import { verdict } from "./words.js";

/** @import { Pane } from "./pane.js" */

/** A longer gap between frames, in milliseconds, means that the page was out of sight. */
const LONGEST_FRAME = 250;

export class Player {
  constructor() {
    /** @type {Pane[]} */
    this.panes = [];
    /** The pending animation frame while playing, and otherwise 0. */
    this.frame = 0;
    this.scrubber = find("#scrubber", HTMLInputElement);
  }

  /** The side with the longest search, which the scrubber follows. */
  get longest() {
    return this.panes.reduce((best, pane) => (pane.recording.last > best.recording.last ? pane : best));
  }

  get remaining() {
    return Math.max(...this.panes.map(({ recording, clock }) => recording.last - clock));
  }

  /** @param {number} node */
  seek(node) {
    for (const pane of this.panes) pane.clock = clamp(node, 0, this.longest.recording.last);
    this.show();
  }

  /** @param {number} steps */
  step(steps) {
    const taken = clamp(steps, -Math.max(...this.panes.map(({ clock }) => clock)), this.remaining);
    for (const pane of this.panes) pane.clock += taken;
    this.show();
  }

  /**
   * Each side goes to its own next or previous solution, or as far as it can.
   * @param {1 | -1} direction
   */
  toSolution(direction) {
    for (const pane of this.panes) {
      const { node, recording: { solved, last } } = pane;
      pane.clock = direction > 0 ? (solved.find((at) => at > node) ?? last) : (solved.findLast((at) => at < node) ?? 0);
    }
    this.show();
  }

  play() {
    if (this.remaining <= 0) this.seek(0);
    let [before, due] = [performance.now(), 1];
    /** @param {number} now */
    const advance = (now) => {
      due += (clamp(now - before, 0, LONGEST_FRAME) / 1000) * Number(find("#speed", HTMLSelectElement).value);
      if (due >= 1) this.step(Math.floor(due));
      [before, due] = [now, due % 1];
      this.setFrame(this.remaining > 0 ? requestAnimationFrame(advance) : 0);
    };
    this.setFrame(requestAnimationFrame(advance));
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.setFrame(0);
  }

  show() {
    hideTip();
    for (const pane of this.panes) pane.show();
    const { node, recording } = this.longest;
    this.scrubber.max = String(recording.last);
    this.scrubber.value = String(node);
    write(find("#verdict", HTMLElement), verdict(this.panes.map((pane) => pane.recording)));
  }

  /**
   * @private
   * @param {number} frame
   */
  setFrame(frame) {
    this.frame = frame;
    find("#play", HTMLElement).ariaPressed = String(frame !== 0);
    // A screen reader should not be made to race the animation.
    find("#panes", HTMLElement).ariaBusy = String(frame !== 0);
  }
}
