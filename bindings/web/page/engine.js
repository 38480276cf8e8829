// The engine, in a worker that is started when it is first asked and can be dropped at any time.
import { inflated } from "../../../src/study/page/data.js";
import { find } from "../../../src/study/page/dom.js";

/** @typedef {{ kind: string, text: string, wantsAll: boolean, value: string }} Input */
/**
 * @typedef {{ call: "start", wasm: ArrayBuffer } | { call: "menus" } | { call: "describe", input: Input }
 *   | { call: "solve", input: Input } | { call: "byHand", input: Input, strategy: number, choices: number[][] }
 *   | { call: "search", input: Input, strategy: number, step: number, untilSolution: boolean }} Request
 */

const wasm = await inflated(find(".wasm", HTMLScriptElement)).arrayBuffer();
const workerCode = URL.createObjectURL(
  new Blob([await inflated(find(".worker", HTMLScriptElement)).text()], { type: "text/javascript" }),
);

/** Why the engine cannot use an input, and where in it the fault lies. */
export class Refusal extends Error {
  /** @param {{ message: string, line?: number | null, column?: number | null }} fault */
  constructor({ message, line, column }) {
    super(message);
    this.line = line ?? null;
    this.column = column ?? null;
  }
}

/** One worker serves one input, and one request at a time. */
export class Engine {
  constructor() {
    /** @type {Worker | null} */
    this.worker = null;
    /** @type {(reason: Error) => void} */
    this.reject = () => {};
  }

  /**
   * @param {Request} request
   * @returns {Promise<string>}
   */
  ask(request) {
    const worker = this.worker ?? new Worker(workerCode);
    if (!this.worker) worker.postMessage({ call: "start", wasm });
    this.worker = worker;
    return new Promise((resolve, reject) => {
      this.reject = reject;
      worker.onmessage = ({ data }) => (data.refusal ? reject(new Refusal(data.refusal)) : resolve(data.text));
      worker.onerror = ({ message }) => reject(new Refusal({ message: `this browser cannot run the engine (${message})` }));
      worker.postMessage(request);
    });
  }

  halt() {
    this.worker?.terminate();
    this.worker = null;
    this.reject(new DOMException("The engine was stopped", "AbortError"));
  }
}
