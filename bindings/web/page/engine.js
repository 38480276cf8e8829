// The engine, in a worker that is started when it is first asked and can be dropped at any time.
import { inflated } from "../../../src/study/page/data.js";
import { find } from "../../../src/study/page/dom.js";

/** @typedef {{ kind: string, text: string, which: number, isPasted: boolean, wantsAll: boolean, value: string }} Input */
/**
 * @typedef {object} Reading
 * @property {string} kind
 * @property {string} title
 * @property {string | null} remark
 * @property {string} rules
 * @property {string[]} clues Those that no picture shows.
 * @property {number} puzzles How many the text has.
 * @property {boolean} hasObjective
 * @property {boolean} editsClues
 * @property {boolean} generates
 */
/** @typedef {{ message: string, line?: number | null, column?: number | null, kinds?: string[] }} Fault */
/**
 * @typedef {{ call: "start", wasm: ArrayBuffer } | { call: "menus" } | { call: "read" | "describe" | "news", input: Input }
 *   | { call: "opening", input: Input, isByHand: boolean } | { call: "play" | "ask", input: Input, what: object }
 *   | { call: "byHand", input: Input, strategy: number, choices: number[][] }
 *   | { call: "search", input: Input, strategy: number, step: number, untilSolution: boolean }} Request
 */

const wasm = await inflated(find(".wasm", HTMLScriptElement)).arrayBuffer();
const workerCode = URL.createObjectURL(
  new Blob([await inflated(find(".worker", HTMLScriptElement)).text()], { type: "text/javascript" }),
);

/** Why the engine cannot use an input, where in it the fault lies, and what else it could be read as. */
export class Refusal extends Error {
  /** @param {Fault} fault */
  constructor({ message, line, column, kinds }) {
    super(message);
    this.line = line ?? null;
    this.column = column ?? null;
    this.kinds = kinds ?? [];
  }
}

/** One worker, which answers its requests in turn. */
export class Engine {
  constructor() {
    /** @type {Worker | null} */
    this.worker = null;
    /** @type {{ resolve: (text: string) => void, reject: (reason: Error) => void }[]} */
    this.waiting = [];
  }

  /** @private */
  start() {
    const worker = new Worker(workerCode);
    worker.postMessage({ call: "start", wasm });
    worker.onmessage = ({ data }) => {
      if (data.failure) return this.halt(new Refusal({ message: `the engine ran out of memory, or failed (${data.failure})` }));
      const asker = this.waiting.shift();
      if (data.refusal) asker?.reject(new Refusal(data.refusal));
      else asker?.resolve(data.text);
    };
    worker.onerror = ({ message }) => this.halt(new Refusal({ message: `this browser cannot run the engine (${message})` }));
    return worker;
  }

  /**
   * @param {Request} request
   * @returns {Promise<string>}
   */
  ask(request) {
    (this.worker ??= this.start()).postMessage(request);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  /** Drops what it is working on. An idle worker stays, with all that it has compiled. */
  interrupt() {
    if (this.waiting.length > 0) this.halt();
  }

  /** @param {Error} reason */
  halt(reason = new DOMException("The engine was stopped", "AbortError")) {
    this.worker?.terminate();
    if (this.worker) this.worker.onmessage = null;
    this.worker = null;
    for (const { reject } of this.waiting.splice(0)) reject(reason);
  }
}
