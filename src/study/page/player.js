// Moves the sides through their searches together, a step each at a time.
import { remember, setting } from "./address.js";
import { find, write } from "./dom.js";
import { capitalised } from "./names.js";
import { Pane } from "./pane.js";
import { clamp } from "./ranges.js";
import { aim, verdict } from "./verdict.js";
import { fitBoards } from "./zoom.js";

/** @import { Source, Strategy } from "./data.js" */
/** @import { ViewName } from "./pane.js" */

/** A longer gap between frames, in milliseconds, means that the page was out of sight. */
const LONGEST_FRAME = 250;
const SIDES = ["Left", "Right"];
/** @type {Record<ViewName, string>} */
const VIEWS = { picture: "Picture", graph: "Constraint graph", table: "Table of values" };

/** @type {(strategy: Strategy) => string} */
const slug = ({ name }) => name.replaceAll(/\W+/g, "-");

export class Player {
  constructor() {
    /** @type {Pane[]} */
    this.panes = [];
    /** The pending animation frame while playing, and otherwise 0. */
    this.frame = 0;
    this.scrubber = find("#scrubber", HTMLInputElement);
    this.stepBox = find("#step", HTMLInputElement);
    this.views = find("#view", HTMLSelectElement);
    /** @type {ViewName} */
    this.view = "table";
  }

  /**
   * Shows a problem with the strategies, the view and the steps that the address names, or else as it opens.
   * @param {Source} source
   */
  load(source) {
    this.unload();
    const { problem, choose, opening } = source;
    write(find("#title", HTMLElement), problem.title);
    write(find("#aim", HTMLElement), choose ? "Your own choices" : aim(problem));
    this.panes = opening.pair.map((strategy, side) => {
      const named = problem.strategies.findIndex((own) => slug(own) === setting(SIDES[side].toLowerCase()));
      const isUnfit = named >= 0 && Boolean(choose) && !problem.strategies[named].byHand;
      const events = { changed: () => this.show(), moved: () => this.pause() };
      const pane = new Pane(SIDES[side], source, named < 0 || isUnfit ? strategy : named, events);
      if (isUnfit) pane.remark = `${capitalised(problem.strategies[named].name)} cannot follow choices made by hand.`;
      return pane;
    });
    const views = /** @type {ViewName[]} */ (Object.keys(VIEWS)).filter((name) => name === "table" || problem[name]);
    this.views.replaceChildren(...views.map((name) => new Option(VIEWS[name], name)));
    const steps = (setting("step") ?? "")
      .split(",")
      .map((step) => (/^\d{1,15}$/.test(step) ? Number(step) : choose ? Infinity : 0));
    const isPlayable = (/** @type {ViewName} */ name) => !choose || name === "table" || problem[name]?.places.length;
    this.setView(views.find((name) => name === setting("view")) ?? views.find(isPlayable) ?? "table");
    return this.move((pane, side) => pane.playhead.seek(steps[side] ?? steps[0]));
  }

  unload() {
    this.pause();
    for (const { playhead, element } of this.panes.splice(0)) {
      playhead.close();
      element.remove();
    }
    find("#panes", HTMLElement).setAttribute("aria-busy", "true");
    for (const part of ["#verdict", "#aim"]) write(find(part, HTMLElement), "");
  }

  /** @param {ViewName} name */
  setView(name) {
    this.view = name;
    for (const pane of this.panes) pane.setView(name);
    fitBoards(() => this.panes.every(({ board }) => board?.isLegible));
  }

  /** Whether a person has chosen other strategies than those that the problem opens with. */
  get hasOwnPair() {
    return this.panes.some(({ strategy, source }, side) => strategy !== source.opening.pair[side]);
  }

  get isStopped() {
    return this.panes.some(({ playhead }) => playhead.stopped);
  }

  get isWorking() {
    return this.panes.some(({ playhead }) => playhead.working);
  }

  get remaining() {
    return Math.max(0, ...this.panes.map(({ playhead, clock }) => (playhead.error ? 0 : playhead.end - clock)));
  }

  /**
   * Moves each side, and sets the clocks by where they come to.
   * @param {(pane: Pane, side: number) => Promise<void>} go
   * @param {boolean} areLevel Whether a side that has ended is to wait there until the other is back.
   */
  async move(go, areLevel = false) {
    const moves = this.panes.map(go);
    this.show();
    await Promise.all(moves);
    const furthest = Math.max(...this.panes.map(({ playhead }) => playhead.step));
    for (const pane of this.panes)
      pane.clock = areLevel && pane.playhead.step === pane.playhead.end ? furthest : pane.playhead.step;
  }

  /** @param {number} step */
  seek(step) {
    return this.move(({ playhead }) => playhead.seek(step), true);
  }

  /** @param {1 | -1} direction Each side goes to its own next or previous solution, or as far as it can. */
  toSolution(direction) {
    return this.move(({ playhead }) => playhead.toSolution(direction));
  }

  /** @param {number} steps */
  step(steps) {
    for (const pane of this.panes)
      if (pane.playhead.aim?.step !== pane.clock && pane.playhead.working) pane.clock = pane.playhead.step;
    const taken = clamp(steps, -Math.max(0, ...this.panes.map(({ clock }) => clock)), this.remaining);
    for (const pane of this.panes) pane.playhead.seek((pane.clock += taken));
    this.show();
  }

  play() {
    if (this.remaining <= 0) this.seek(0);
    let [before, due] = [performance.now(), 1];
    /** @param {number} now */
    const advance = (now) => {
      if (!this.isWorking)
        due += (clamp(now - before, 0, LONGEST_FRAME) / 1000) * Number(find("#speed", HTMLSelectElement).value);
      if (due >= 1 && !this.isWorking) this.step(Math.floor(due));
      [before, due] = [now, due % 1];
      this.setFrame(this.remaining > 0 || this.isWorking ? requestAnimationFrame(advance) : 0);
    };
    this.setFrame(requestAnimationFrame(advance));
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.setFrame(0);
  }

  stop() {
    this.pause();
    for (const { playhead } of this.panes) playhead.stop();
    this.show();
  }

  resume() {
    return this.move(({ playhead }) => playhead.resume(), true);
  }

  show() {
    if (this.panes.length === 0) return;
    for (const pane of this.panes) pane.show();
    const playheads = this.panes.map(({ playhead }) => playhead);
    this.views.value = this.view;
    this.scrubber.max = String(Math.max(...playheads.map(({ reach }) => reach)));
    this.scrubber.value = String(Math.max(...playheads.map(({ step }) => step)));
    if (document.activeElement !== this.stepBox) this.stepBox.value = this.scrubber.value;
    write(find("#stop", HTMLElement), this.isStopped ? "Resume" : "Stop");
    write(find("#verdict", HTMLElement), verdict(playheads.flatMap(({ recording }) => recording ?? [])));
    this.announce();
    const strategies = playheads.map(({ strategy }, side) => [SIDES[side].toLowerCase(), slug(strategy)]);
    if (!this.isWorking)
      remember({
        ...Object.fromEntries(strategies),
        step: playheads.map(({ step }) => step).join(),
        view: this.views.selectedIndex > 0 ? this.view : null,
      });
  }

  /**
   * @private
   * @param {number} frame
   */
  setFrame(frame) {
    this.frame = frame;
    find("#play", HTMLElement).setAttribute("aria-pressed", String(frame !== 0));
    this.announce();
  }

  /**
   * A screen reader should not be made to race the animation.
   * @private
   */
  announce() {
    find("#panes", HTMLElement).setAttribute("aria-busy", String(this.frame !== 0 || this.isWorking));
  }
}
