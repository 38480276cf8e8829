// Asks about a puzzle, and tells each thing that the solver finds out.
import { setting } from "../../../src/study/page/address.js";
import { add, find, write } from "../../../src/study/page/dom.js";
import { Engine, Refusal } from "./engine.js";

/** @import { Input } from "./engine.js" */
/** @import { Shown } from "./sheet.js" */
/** @typedef {{ ask: string, marks: string, wantsAll: boolean, difficulty: string, seed: number }} Question */
/**
 * @typedef {object} News
 * @property {string} words
 * @property {string[]} details
 * @property {Shown[]} pictures None, if they stay as they are.
 * @property {string} plan
 * @property {string | null} marks
 * @property {string | null} text
 * @property {boolean} isDone
 */

export const HINT_STAGES = ["look", "technique", "step"];
export const ASKS = ["board", ...HINT_STAGES, "solution", "count", "candidates", "heat", "grade"];

export class Inquiry {
  /** @param {(news: News) => void} told */
  constructor(told) {
    this.told = told;
    this.engine = new Engine();
    /** @type {{ input: Input, question: Question, heard: number, isStopped: boolean } | null} What is still to be answered. */
    this.open = null;
    find("#halt", HTMLElement).onclick = () => (this.open?.isStopped ? this.pursue() : this.stop());
  }

  /**
   * @param {Input} input
   * @param {string} ask
   */
  ask(input, ask) {
    this.drop();
    const difficulty = find("#difficulty", HTMLSelectElement).value;
    const seed = crypto.getRandomValues(new Uint32Array(1))[0];
    const question = { ask, marks: setting("marks") ?? "", wantsAll: input.wantsAll, difficulty, seed };
    this.open = { input, question, heard: 0, isStopped: false };
    return this.pursue();
  }

  /** Forgets the question, and what has been said of it. */
  drop() {
    this.open = null;
    this.engine.interrupt();
    this.show({ words: "", details: [], plan: "" });
    this.showStatus();
  }

  stop() {
    if (!this.open || this.open.isStopped) return;
    this.open.isStopped = true;
    this.engine.halt();
    this.showStatus();
  }

  /** @private */
  showStatus() {
    const { open } = this;
    // Whether a player has finished is asked after every mark, and is not worth a word.
    const isShown = open !== null && open.question.ask !== "board";
    write(find("#status", HTMLElement), !isShown ? "" : open.isStopped ? "Stopped, with the answer unfinished." : "Working…");
    write(find("#halt", HTMLElement), open?.isStopped ? "Resume" : "Stop");
    find("#answer", HTMLElement).setAttribute("aria-busy", String(open !== null && !open.isStopped));
  }

  /**
   * @private
   * @param {{ words: string, details: string[], plan: string }} news
   */
  show({ words, details, plan }) {
    write(find("#words", HTMLElement), words);
    write(find("#plan", HTMLElement), plan);
    const list = find("#details", HTMLElement);
    list.replaceChildren();
    details.forEach((detail) => add(list, "li", detail));
  }

  /**
   * After a stop, a new engine comes to the same news in the same order, so what has been heard is passed over.
   * @private
   */
  async pursue() {
    const { open, engine } = this;
    if (!open) return;
    const { input, question } = open;
    open.isStopped = false;
    this.showStatus();
    try {
      await engine.ask({ call: "ask", input, what: question });
      for (let count = 1; this.open === open; count++) {
        /** @type {News} */
        const news = JSON.parse(await engine.ask({ call: "news", input }));
        if (count <= open.heard) continue;
        open.heard = count;
        if (news.isDone) this.open = null;
        this.show(news);
        this.showStatus();
        this.told(news);
      }
    } catch (error) {
      if (!(error instanceof Refusal) || this.open !== open) return;
      this.open = null;
      this.show({ words: `There is no answer: ${error.message}.`, details: [], plan: "" });
      this.showStatus();
    }
  }
}
