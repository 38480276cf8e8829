// Where one side is in its search. A step that is not at hand is asked for, a slice of time after another.
import { clamp } from "./ranges.js";
import { Recording } from "./recording.js";

/** @import { Source } from "./data.js" */

/** An engine that has not answered this long after Stop, in milliseconds, is dropped. */
const GRACE = 300;
/** A shorter slice of searching tells nothing of its speed. */
const LEAST_TIMED = 90;

export class Playhead {
  /**
   * @param {Source} source
   * @param {number} strategy
   * @param {() => void} changed
   */
  constructor({ problem, open }, strategy, changed) {
    this.problem = problem;
    this.strategy = problem.strategies[strategy];
    this.run = open(strategy);
    this.changed = changed;
    /** @type {Recording | null} */
    this.recording = null;
    this.step = 0;
    /** The last step, once that is known; and the furthest that has been seen. */
    this.end = Infinity;
    this.reach = 0;
    /** @type {{ step: number, after: number } | null} A step to reach, or the first solution after one. */
    this.aim = null;
    /** @type {Promise<void> | null} */
    this.working = null;
    this.error = "";
    /** @type {{ step: number, after: number } | null} The aim that Stop has set aside. */
    this.stopped = null;
    /** The nodes in each second of the latest slice of searching. */
    this.rate = 0;
  }

  /** @param {number} step */
  seek(step) {
    return this.pursue({ step: clamp(step, 0, this.end), after: Infinity });
  }

  /** @param {1 | -1} direction */
  toSolution(direction) {
    if (direction > 0) return this.pursue({ step: this.end, after: this.step });
    return this.seek(this.solutions().findLast((step) => step < this.step) ?? this.recording?.firstStep ?? 0);
  }

  /** Asks for the search afresh, since it has changed, and goes to its end. */
  async refresh() {
    await this.working;
    this.end = Infinity;
    this.reach = 0;
    this.error = "";
    await this.seek(Infinity);
  }

  /** Stays wherever the search has got to. */
  stop() {
    const { working } = this;
    if (!working || !this.run.isLive) return;
    [this.stopped, this.aim] = [this.aim ?? this.stopped, null];
    setTimeout(() => this.working === working && !this.aim && this.run.halt(), GRACE);
  }

  /** Goes on towards what it was stopped short of. */
  async resume() {
    if (this.stopped) await this.pursue(this.stopped);
  }

  close() {
    [this.aim, this.changed] = [null, () => {}];
    this.run.halt();
  }

  /** @private */
  solutions() {
    return this.recording?.solved.map((node) => this.recording?.steps[node] ?? 0) ?? [];
  }

  /**
   * Goes to the aim if it is at hand, and tells whether it was.
   * @private
   */
  arrive() {
    if (!this.aim || !this.recording) return !this.aim;
    const { step, after } = this.aim;
    const wanted = Math.min(step, this.end, (after < Infinity && this.solutions().find((at) => at > after)) || Infinity);
    if (wanted < this.recording.firstStep || wanted > this.recording.lastStep) return false;
    [this.step, this.aim] = [wanted, null];
    return true;
  }

  /**
   * @private
   * @param {{ step: number, after: number }} aim
   */
  async pursue(aim) {
    [this.aim, this.stopped] = [this.error ? null : aim, null];
    if (!this.working && !this.arrive()) this.working = this.work();
    await this.working;
  }

  /** @private */
  async work() {
    try {
      do {
        const { step, after } = this.aim ?? { step: 0, after: Infinity };
        const isAfterSolution = after < Infinity;
        const from = isAfterSolution ? (this.recording?.lastStep ?? after) + 1 : Math.min(step, this.end);
        const asked = performance.now();
        const text = await this.run.fetch(from, isAfterSolution);
        const recording = new Recording(this.problem, this.strategy, text, this.run.isLive);
        const gained = recording.ending.tally.nodes - (this.recording?.ending.tally.nodes ?? Infinity);
        if (gained > 0 && performance.now() - asked > LEAST_TIMED) this.rate = (1000 * gained) / (performance.now() - asked);
        [this.recording, this.step, this.reach] = [recording, recording.lastStep, Math.max(this.reach, recording.lastStep)];
        if (recording.ending.stop) this.end = recording.lastStep;
        if (!this.arrive()) this.changed();
      } while (this.aim);
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "AbortError"))
        this.error = error instanceof Error ? error.message : String(error);
    }
    [this.aim, this.working] = [null, null];
    this.changed();
  }
}
