// One side of the page: a strategy, with its board, counts and tree.
import { Board } from "./board.js";
import { Outcome } from "./data.js";
import { showReasons, showWorkings } from "./details.js";
import { brief, find, write } from "./dom.js";
import { capitalised, figure } from "./names.js";
import { Playhead } from "./playhead.js";
import { State } from "./state.js";
import { tableOf } from "./table.js";
import { Tree } from "./tree.js";
import { conclusion, forecast, omission } from "./verdict.js";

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
    /** Says why it has another strategy than the address asked for. */
    this.remark = "";

    this.menu = find(".strategy", HTMLSelectElement, this.element);
    source.problem.strategies.forEach(
      ({ name, byHand }, index) => (byHand || !source.choose) && this.menu.add(new Option(capitalised(name), String(index))),
    );
    this.menu.onchange = () => this.switchTo(Number(this.menu.value), source.choose ? Infinity : this.playhead.step);
  }

  get strategy() {
    return this.source.problem.strategies.indexOf(this.playhead.strategy);
  }

  /**
   * @private
   * @param {number} strategy
   * @param {number} step
   */
  switchTo(strategy, step) {
    this.playhead.close();
    this.playhead = new Playhead(this.source, strategy, this.events.changed);
    this.remark = "";
    this.goTo(step);
  }

  /** @param {number} step */
  async goTo(step) {
    this.events.moved();
    const sought = this.playhead.seek(step);
    this.events.changed();
    await sought;
    this.clock = this.playhead.step;
    this.events.changed();
  }

  /** @param {ViewName} name */
  setView(name) {
    const { problem, choose } = this.source;
    const view = (name !== "table" && problem[name]) || tableOf(problem);
    /** @type {((variable: number, value: number) => void) | undefined} A choice follows on from the step on show. */
    this.choose =
      choose &&
      ((variable, value) =>
        choose(variable, value, this.playhead.step < this.playhead.end ? [...(this.state?.chosen ?? [])] : null));
    this.board = new Board(this.part(".board"), view, name === "picture", {
      selected: () => this.showBoard(),
      choose: this.choose,
    });
    this.shown = "";
  }

  show() {
    const { recording, step, strategy, working, end, stopped } = this.playhead;
    [this.menu.value, this.menu.title] = [String(this.strategy), strategy.flags];
    this.element.classList.toggle("working", Boolean(working));
    this.element.classList.toggle("blank", !recording);
    this.showNotice();
    if (!recording) {
      this.showConclusion(null);
      return write(this.part(".sentence"), working ? "Starting…" : "");
    }
    if (this.state?.recording !== recording) [this.state, this.shown] = [new State(recording), ""];
    const { state } = this;
    if (this.shown !== String(step)) {
      this.shown = String(step);
      const encore = step === recording.lastStep ? recording.encore : undefined;
      state.moveTo(encore === undefined ? step : recording.steps[recording.last]);
      this.showCounts(state);
      if (encore !== undefined) state.moveTo(recording.steps[encore]);
      const again = `The search is over. Here is its ${recording.problem.objective ? "best" : "last"} solution again.`;
      write(this.part(".sentence"), encore === undefined ? brief(state.change.sentence) : again);
      if (encore === undefined) showWorkings(this.part(".workings"), state);
      else this.part(".workings").replaceChildren();
      this.showBoard();
      this.showTree(recording, state.node);
    }
    const isOver = step === end;
    const { stop } = recording.ending;
    let status = strategy.repairs ? "" : `Depth ${figure(state.entry.depth)}`;
    if (isOver && stop !== "by hand") status = stop === "finished" ? "Finished" : "Stopped";
    write(this.part(".status"), working ? "Searching…" : stopped ? "Stopped" : status);
    this.showConclusion(isOver ? recording : null);
    this.element.classList.toggle("solved", state.isSettled && recording.outcome[state.node] === Outcome.SOLVED);
    this.element.classList.toggle("failed", state.isSettled && recording.outcome[state.node] === Outcome.FAILED);
  }

  /** @private */
  showBoard() {
    if (!this.state || !this.board) return;
    this.board.paint(this.state);
    showReasons(this.part(".reasons"), this.state, this.board.selected, this.choose);
  }

  /**
   * @private
   * @param {State} state
   */
  showCounts({ recording, node, isSettled, checks }) {
    const { counts, strategy, problem, entries, broken } = recording;
    const { stop, tally } = recording.ending;
    for (const name of /** @type {const} */ (["nodes", "failures", "checks", "solutions"])) {
      const isKnown = name !== "checks" || strategy.countsChecks;
      const count =
        isSettled || name === "nodes" ? counts[name][node] : (entries[node].before?.[name] ?? counts[name][node - 1] ?? 0);
      write(this.part(`.${name} b`), isKnown ? figure(name === "checks" ? checks : count) : "–");
      const total = stop && stop !== "by hand" && !strategy.repairs ? `of ${figure(tally[name])}` : "";
      write(this.part(`.${name} small`), isKnown ? total : "not counted");
    }
    this.part(".checks").hidden = strategy.repairs;
    write(this.part(".nodes dt"), strategy.repairs ? "Moves" : "Nodes");
    write(this.part(".failures dt"), strategy.repairs ? "Clashed" : "Dead ends");
    const answer = recording.answerAt(isSettled ? node : node - 1);
    const best = entries[answer ?? -1]?.solution?.objective ?? (counts.solutions[isSettled ? node : node - 1] ? "–" : "none yet");
    const isBroken = Boolean(broken && entries[node].repair?.broken);
    this.part(".best").hidden = !problem.objective && !isBroken;
    write(this.part(".best dt"), isBroken ? "Broken now" : stop === "by hand" ? "Objective" : "Best so far");
    write(this.part(".best b"), isBroken ? figure(broken?.[node] ?? 0) : best);
  }

  /** @private */
  showNotice() {
    const { recording, error, run, rate } = this.playhead;
    const warning = recording && run.isLive ? forecast(recording, rate) : "";
    const omitted = recording && !run.isLive ? omission(recording) : "";
    write(this.part(".notice span"), error ? `This strategy cannot be shown: ${error}.` : warning || omitted || this.remark);
    const [stronger, button] = [this.source.opening.stronger[this.strategy] ?? null, this.part(".notice button")];
    button.hidden = !(warning || error) || stronger === null || Boolean(this.source.choose);
    if (stronger === null) return;
    write(button, `Try ${this.source.problem.strategies[stronger].name}`);
    button.onclick = () => this.switchTo(stronger, warning ? Infinity : 0);
  }

  /**
   * @private
   * @param {Recording} recording
   * @param {number} node
   */
  showTree(recording, node) {
    this.tree ??= new Tree(this.element, recording, (chosen) => this.goTo(this.state?.recording.steps[chosen] ?? 0));
    if (this.tree.camera.recording !== recording) this.tree.load(recording);
    const chart = recording.entries[recording.last].repair?.broken ? "Broken rules after each move" : "Conflicts of each move";
    write(this.part("h2"), recording.broken ? chart : "Search tree");
    this.tree.show(node);
  }

  /**
   * @private
   * @param {Recording | null} recording Null unless the last step is on show.
   */
  showConclusion(recording) {
    const [words, button] = [recording ? conclusion(recording) : "", this.part(".conclusion button")];
    write(this.part(".conclusion span"), words);
    this.element.classList.toggle("ended", words !== "");
    button.hidden = !this.source.explain || recording?.ending.stop !== "finished" || recording.ending.tally.solutions > 0;
    button.onclick = () => this.source.explain?.();
  }

  /**
   * @private
   * @param {string} selector
   */
  part(selector) {
    return find(selector, HTMLElement, this.element);
  }
}
