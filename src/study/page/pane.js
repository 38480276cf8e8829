// One side of the page: a strategy, with its puzzle, counts and tree.
import { Outcome, runs } from "./data.js";
import { find, write } from "./dom.js";
import { puzzlePainter } from "./puzzle.js";
import { clamp } from "./ranges.js";
import { Recording } from "./recording.js";
import { State } from "./state.js";
import { Tree } from "./tree.js";
import { capitalised, figure, notice, sentence } from "./words.js";

/** @type {Recording[]} Indexed when first shown. */
const recordings = [];
/** @type {(run: number) => Recording} */
const recordingOf = (run) => (recordings[run] ??= new Recording(runs[run]));

export class Pane {
  /**
   * @param {number} run
   * @param {{ chooseNode: (node: number) => void, changed: () => void }} events
   */
  constructor(run, { chooseNode, changed }) {
    const copy = document.importNode(find("#pane", HTMLTemplateElement).content, true);
    this.element = find("#panes", HTMLElement).appendChild(find(".pane", HTMLElement, copy));
    /** Runs on past the last node while the other side is still searching, so that stepping back retraces both. */
    this.clock = 0;
    this.recording = recordingOf(run);
    this.state = new State(this.recording);
    this.paintPuzzle = puzzlePainter(this.part(".puzzle"), () => this.state);
    this.tree = new Tree(this.element, this.recording, chooseNode);

    const menu = find(".strategy", HTMLSelectElement, this.element);
    menu.append(...runs.map(({ name }) => new Option(capitalised(name))));
    menu.selectedIndex = run;
    menu.onchange = () => {
      this.recording = recordingOf(menu.selectedIndex);
      this.state = new State(this.recording);
      this.tree.load(this.recording);
      changed();
    };
    new ResizeObserver(() => this.paintPuzzle(this.state)).observe(this.part(".puzzle"));
  }

  get node() {
    return clamp(this.clock, 0, this.recording.last);
  }

  show() {
    const { recording, node, state } = this;
    const { run, last } = recording;
    state.moveTo(node);
    this.paintPuzzle(state);
    this.tree.show(node);
    for (const [name, counts] of Object.entries(recording.counts)) {
      const known = name !== "checks" || run.countsChecks;
      write(this.part(`.${name} b`), known ? figure(counts[node]) : "–");
      write(this.part(`.${name} small`), known ? `of ${figure(counts[last])}` : "not counted");
    }
    write(this.part(".sentence"), sentence(state));
    write(this.part(".notice"), notice(recording));
    this.part(".strategy").title = run.flags;
    const ending = run.end === "finished" ? "Finished" : "Stopped";
    write(this.part(".status"), node < last ? `Depth ${figure(recording.depth[node])}` : ending);
    this.element.classList.toggle("ended", node === last);
    this.element.classList.toggle("solved", recording.outcome[node] === Outcome.SOLVED);
    this.element.classList.toggle("failed", recording.outcome[node] === Outcome.FAILED);
  }

  /**
   * @private
   * @param {string} selector
   */
  part(selector) {
    return find(selector, HTMLElement, this.element);
  }
}
