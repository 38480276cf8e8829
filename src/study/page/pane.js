// One side of the page: a strategy, with its board, counts and tree.
import { Board } from "./board.js";
import { Outcome } from "./data.js";
import { showReasons, showWorkings } from "./details.js";
import { find, write } from "./dom.js";
import { capitalised, figure } from "./names.js";
import { Playhead } from "./playhead.js";
import { State } from "./state.js";
import { tableOf } from "./table.js";
import { Tree } from "./tree.js";
import { conclusion, omission } from "./verdict.js";

/** @import { Source } from "./data.js" */
/** @import { Recording } from "./recording.js" */
/** @typedef {"picture" | "graph" | "table"} ViewName */

export class Pane {
  /**
   * @param {string} side
   * @param {Source} source
   * @param {number} strategy
   * @param {{ changed: () => void, moved: () => void }} events `moved` is for a move by hand of this side alone.
   */
  constructor(side, source, strategy, events) {
    const copy = document.importNode(find("#pane", HTMLTemplateElement).content, true);
    this.element = find("#panes", HTMLElement).appendChild(find(".pane", HTMLElement, copy));
    this.element.ariaLabel = `${side} side`;
    this.part(".details").ariaLabel = `Reasons and workings, ${side.toLowerCase()} side`;
    this.source = source;
    this.events = events;
    /** Runs on past the last step while the other side is still searching, so that stepping back retraces both. */
    this.clock = 0;
    this.playhead = new Playhead(source, strategy, events.changed);
    /** @type {State | null} */
    this.state = null;
    /** @type {Board | null} */
    this.board = null;
    /** @type {Tree | null} */
    this.tree = null;
    /** What is on show, so that a side that stands still is not painted again. */
    this.shown = "";

    this.menu = find(".strategy", HTMLSelectElement, this.element);
    source.problem.strategies.forEach(
      ({ name, byHand }, index) => (byHand || !source.choose) && this.menu.add(new Option(capitalised(name), String(index))),
    );
    this.menu.onchange = () => {
      const { step } = this.playhead;
      this.open(Number(this.menu.value));
      this.goTo(source.choose ? Infinity : step);
    };
  }

  get strategy() {
    return this.source.problem.strategies.indexOf(this.playhead.strategy);
  }

  /** @param {number} strategy */
  open(strategy) {
    this.playhead.close();
    this.playhead = new Playhead(this.source, strategy, this.events.changed);
  }

  /** @param {number} step */
  async goTo(step) {
    this.events.moved();
    await this.playhead.seek(step);
    this.clock = this.playhead.step;
    this.events.changed();
  }

  /** @param {ViewName} name */
  setView(name) {
    const { problem, choose } = this.source;
    const view = (name !== "table" && problem[name]) || tableOf(problem);
    this.board = new Board(this.part(".board"), view, name === "picture", { selected: () => this.showBoard(), choose });
    this.shown = "";
  }

  show() {
    const { recording, step, error, strategy, working, end, run } = this.playhead;
    [this.menu.value, this.menu.title] = [String(this.strategy), strategy.flags];
    this.element.classList.toggle("working", Boolean(working));
    this.element.classList.toggle("blank", !recording);
    const omitted = recording && !run.isLive ? omission(recording) : "";
    write(this.part(".notice"), error ? `This strategy cannot be shown: ${error}.` : omitted);
    if (!recording) return write(this.part(".sentence"), working ? "Starting…" : "");
    if (this.state?.recording !== recording) [this.state, this.shown] = [new State(recording), ""];
    const { state } = this;
    if (this.shown !== String(step)) {
      this.shown = String(step);
      state.moveTo(step);
      write(this.part(".sentence"), state.change.sentence);
      showWorkings(this.part(".workings"), state);
      this.showBoard();
      this.showCounts(state);
      this.showTree(recording, state.node);
    }
    const isOver = step === end;
    const { stop } = recording.ending;
    let status = strategy.repairs ? "" : `Depth ${figure(state.entry.depth)}`;
    if (isOver && stop !== "by hand") status = stop === "finished" ? "Finished" : "Stopped";
    write(this.part(".status"), working ? "Searching…" : status);
    this.showConclusion(state, isOver);
    this.element.classList.toggle("solved", state.isSettled && recording.outcome[state.node] === Outcome.SOLVED);
    this.element.classList.toggle("failed", state.isSettled && recording.outcome[state.node] === Outcome.FAILED);
  }

  /** @private */
  showBoard() {
    if (!this.state || !this.board) return;
    this.board.paint(this.state);
    showReasons(this.part(".reasons"), this.state, this.board.selected, this.source.choose);
  }

  /**
   * @private
   * @param {State} state
   */
  showCounts({ recording, node, isSettled }) {
    const { counts, strategy, problem, entries } = recording;
    const { stop, tally } = recording.ending;
    for (const name of /** @type {const} */ (["nodes", "failures", "checks", "solutions"])) {
      const isKnown = name !== "checks" || strategy.countsChecks;
      const count =
        isSettled || name === "nodes" ? counts[name][node] : (entries[node].before?.[name] ?? counts[name][node - 1] ?? 0);
      write(this.part(`.${name} b`), isKnown ? figure(count) : "–");
      const total = stop && stop !== "by hand" ? `of ${figure(tally[name])}` : "";
      write(this.part(`.${name} small`), isKnown ? total : "not counted");
    }
    write(this.part(".failures dt"), strategy.repairs ? "In conflict" : "Dead ends");
    this.part(".best").hidden = !problem.objective;
    const best = entries[recording.answerAt(node) ?? -1]?.solution?.objective;
    write(this.part(".best b"), best ?? (counts.solutions[node] ? "–" : "none yet"));
  }

  /**
   * @private
   * @param {Recording} recording
   * @param {number} node
   */
  showTree(recording, node) {
    this.tree ??= new Tree(this.element, recording, (chosen) => this.goTo(this.state?.recording.steps[chosen] ?? 0));
    if (this.tree.camera.recording !== recording) this.tree.load(recording);
    write(this.part("h2"), recording.broken ? "Broken rules" : "Search tree");
    this.tree.show(node);
  }

  /**
   * @private
   * @param {State} state
   * @param {boolean} isOver
   */
  showConclusion({ recording, node }, isOver) {
    const [answer, button] = [recording.solved.at(-1), this.part(".conclusion button")];
    write(this.part(".conclusion span"), isOver ? conclusion(recording) : "");
    this.element.classList.toggle("ended", isOver && conclusion(recording) !== "");
    button.hidden = !isOver || answer === undefined || answer === node;
    const which = recording.ending.tally.solutions > 1 ? "Show the last" : "Show it";
    write(button, recording.problem.objective ? "Show the best" : which);
    button.onclick = () => this.goTo(recording.steps[answer ?? 0]);
  }

  /**
   * @private
   * @param {string} selector
   */
  part(selector) {
    return find(selector, HTMLElement, this.element);
  }
}
