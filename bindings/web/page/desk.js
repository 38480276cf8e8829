// Playing a puzzle and asking about it. The engine works out what each stroke does, and draws the result.
import { remember, setting } from "../../../src/study/page/address.js";
import { add, find, write } from "../../../src/study/page/dom.js";
import { Refusal } from "./engine.js";
import { enter } from "./memory.js";
import { ASKS, HINT_STAGES, Inquiry } from "./questions.js";
import { Sheet } from "./sheet.js";

/** @import { Changes } from "../../../src/study/page/address.js" */
/** @import { Engine, Input, Reading } from "./engine.js" */
/** @import { News } from "./questions.js" */
/** @import { Shown } from "./sheet.js" */
/** @typedef {"draw" | "select" | "tap" | "erase" | { type: string } | { entry: number }} Action */
/** @typedef {{ marks: string, path: number[], pen: string, action: Action }} Stroke */
/**
 * @typedef {object} Played
 * @property {string} marks
 * @property {string | null} text
 * @property {Shown | null} shown
 * @property {string} said
 * @property {{ label: string, action: Action, isOn: boolean }[]} keys
 * @property {number} longest
 */

/** Letters that follow each other within this many milliseconds are one word. */
const WORD_PAUSE = 1200;
const HINT_LABELS = ["Hint", "The technique", "The step", "Apply it"];

const chosenPen = () => find("[name=pen]:checked", HTMLInputElement).value;

export class Desk {
  /**
   * @param {Engine} engine
   * @param {(changes: Changes, isSameChange: boolean) => Promise<void>} rewrite Takes up a new text.
   */
  constructor(engine, rewrite) {
    this.engine = engine;
    this.rewrite = rewrite;
    /** @type {Input | null} Null while it is not on show. */
    this.input = null;
    this.sheet = new Sheet((isTap) => this.queue(isTap ? "tap" : "select"));
    this.inquiry = new Inquiry((news) => this.hear(news));
    /** Each stroke waits for the one before, whose marks it needs. */
    this.strokes = Promise.resolve();
    this.pending = 0;
    /** The word that is being typed, with the marks before its first letter and the time of its last. */
    this.word = { letters: "", marks: "", time: 0 };
    this.longest = 0;
    /** @type {string | null} The marks once the hint on show has been followed. */
    this.hinted = null;
    /** Whether the question has a picture of its own on show. */
    this.hasPicture = false;
    this.listen();
  }

  /** The question that the address asks. */
  get asked() {
    return setting("mode") === "solve" ? "solution" : (ASKS.find((ask) => ask === setting("ask")) ?? "board");
  }

  /**
   * @param {Input} input
   * @param {Reading} reading
   */
  async open(input, reading) {
    if (this.input?.kind !== input.kind) {
      this.sheet.zoom = 1;
      this.sheet.select([]);
    }
    this.input = input;
    find("#clue-pen", HTMLElement).hidden = !reading.editsClues;
    find("#making", HTMLElement).hidden = !reading.generates;
    if (!reading.editsClues && chosenPen() === "clue") find("[name=pen]", HTMLInputElement).checked = true;
    await this.refresh();
  }

  /** @param {boolean} isGone Whether its drawing is no longer that of the puzzle in the box. */
  close(isGone) {
    this.inquiry.drop();
    if (!isGone) return;
    this.input = null;
    this.sheet.show([]);
    this.showKeys({ said: "", keys: [], longest: 0 });
  }

  /** Draws the puzzle with its marks, until the address's question has a picture of its own. */
  async refresh() {
    this.ask();
    const played = await this.stroke("draw", setting("marks") ?? "", this.sheet.path);
    if (played?.shown && !this.hasPicture) this.sheet.show([played.shown]);
  }

  /** @private */
  ask() {
    const { input, asked } = this;
    [this.hinted, this.hasPicture] = [null, false];
    write(find("#hint", HTMLElement), HINT_LABELS[HINT_STAGES.indexOf(asked) + 1]);
    for (const button of document.querySelectorAll("[data-ask]"))
      button.setAttribute("aria-pressed", String(button.getAttribute("data-ask") === asked));
    if (input) this.inquiry.ask(input, asked);
  }

  /**
   * @private
   * @param {string} ask
   */
  choose(ask) {
    remember({ ask: ask === "board" ? null : ask });
    return this.refresh();
  }

  /**
   * @private
   * @param {News} news
   */
  hear({ pictures, marks, text }) {
    if (pictures.length > 0) this.sheet.show(pictures);
    this.hasPicture ||= pictures.length > 0;
    this.hinted = marks;
    if (marks === null && HINT_STAGES.includes(this.asked)) write(find("#hint", HTMLElement), "Back to the puzzle");
    if (text) this.rewrite({ text, ask: null }, false);
  }

  /** @private */
  nextStageOfHint() {
    const stage = HINT_STAGES.indexOf(this.asked);
    // A quick second press must not pass over what is still to be shown.
    if (stage >= 0 && this.inquiry.open) return;
    if (this.asked === "step" && this.hinted !== null) enter({ marks: this.hinted || null });
    this.choose(stage >= 0 && this.hinted === null ? "board" : (HINT_STAGES[stage + 1] ?? "board"));
  }

  /**
   * @private
   * @param {Action} action
   * @param {string} marks
   * @param {number[]} path
   * @returns {Promise<Played | null>} Null if the puzzle has changed meanwhile, or the stroke is refused.
   */
  async stroke(action, marks, path) {
    const { input } = this;
    if (!input) return null;
    try {
      /** @type {Played} */
      const played = JSON.parse(await this.engine.ask({ call: "play", input, what: { marks, path, pen: chosenPen(), action } }));
      if (input !== this.input) return null;
      this.showKeys(played);
      return played;
    } catch (error) {
      if (error instanceof Refusal) this.showKeys({ said: `Refused: ${error.message}.`, keys: [], longest: 0 });
      return null;
    }
  }

  /**
   * Acts on the selection, once the earlier strokes are done.
   * @private
   * @param {Action | { letter: string }} wanted A letter may go on with the word before it.
   */
  queue(wanted) {
    const [{ path }, time] = [this.sheet, performance.now()];
    const act = async () => {
      const { letters, marks } = this.word;
      const letter = typeof wanted === "object" && "letter" in wanted ? wanted.letter : "";
      const goesOn = letter !== "" && letters !== "" && letters.length < this.longest && time - this.word.time < WORD_PAUSE;
      this.word = goesOn ? { letters: letters + letter, marks, time } : { letters: letter, marks: setting("marks") ?? "", time };
      const action = typeof wanted === "object" && "letter" in wanted ? { type: this.word.letters } : wanted;
      const played = await this.stroke(action, this.word.marks, path);
      if (played?.text) return this.rewrite({ text: played.text }, goesOn);
      if (!played?.shown) return;
      this.sheet.show([played.shown]);
      enter({ marks: played.marks || null, ask: null }, goesOn);
      this.ask();
    };
    /** @type {(change: number) => void} */
    const count = (change) => this.sheet.host.setAttribute("aria-busy", String((this.pending += change) > 0));
    if (setting("mode") !== "play") return;
    count(1);
    this.strokes = this.strokes.then(act).finally(() => count(-1));
  }

  /**
   * @private
   * @param {Pick<Played, "said" | "keys" | "longest">} played
   */
  showKeys({ said, keys, longest }) {
    const pad = find("#keys", HTMLElement);
    const focused = [...pad.children].findIndex((key) => key === document.activeElement);
    this.longest = longest;
    write(find("#said", HTMLElement), said);
    pad.replaceChildren();
    const buttons = keys.map(({ label, action, isOn }) => {
      const button = Object.assign(add(pad, "button", label), { onclick: () => this.queue(action) });
      button.setAttribute("aria-pressed", String(isOn));
      return button;
    });
    buttons[focused]?.focus();
    find("#typing", HTMLElement).hidden = longest <= 2 && (keys.length > 0 || longest === 0);
  }

  /** @private */
  listen() {
    const { sheet } = this;
    /** @type {(selector: string, act: () => unknown) => void} */
    const onClick = (selector, act) => find(selector, HTMLElement).addEventListener("click", act);
    for (const button of document.querySelectorAll("[data-ask]")) {
      const ask = button.getAttribute("data-ask") ?? "";
      button.addEventListener("click", () => this.choose(ask === this.asked ? "board" : ask));
    }
    onClick("#hint", () => this.nextStageOfHint());
    onClick("#new", () => this.input && this.inquiry.ask(this.input, "new"));
    onClick("#erase", () => this.queue("erase"));
    onClick("#wipe", () => {
      enter({ marks: null });
      this.choose("board");
    });
    onClick("#closer", () => sheet.enlarge(1));
    onClick("#further", () => sheet.enlarge(-1));
    find("#pens", HTMLElement).onchange = () => this.queue("select");
    find("#typing", HTMLElement).onsubmit = (event) => {
      event.preventDefault();
      const box = find("#word", HTMLInputElement);
      this.queue(box.value.trim() ? { type: box.value.trim() } : "erase");
      box.value = "";
    };
    addEventListener("keydown", ({ key }) => key === "Escape" && this.inquiry.stop());
    sheet.host.onkeydown = (event) => {
      const { key } = event;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (key === "Enter") this.queue("tap");
      else if (key === "Backspace" || key === "Delete") this.queue("erase");
      else if (key === "]" || key === "[") sheet.enlarge(key === "]" ? 1 : -1);
      else if (key === " ") find(`[name=pen][value=${chosenPen() === "answer" ? "mark" : "answer"}]`, HTMLElement).click();
      else if (key.length === 1) this.queue({ letter: key });
      else if (!sheet.steer(event)) return;
      event.preventDefault();
    };
  }
}
