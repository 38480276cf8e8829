// Runs the engine beside the page, so that no search can hold the page up. It follows the engine's generated glue.

/**
 * @typedef {object} Session What `src/lib.rs` offers.
 * @property {() => string} describe
 * @property {(strategy: number, step: number) => void} rewind
 * @property {(step: number, untilSolution: boolean) => boolean} advance
 * @property {(looksAhead: boolean) => string} window
 * @property {(strategy: number, choices: string) => string} by_hand
 * @property {() => string} solve
 */
/**
 * @typedef {object} Glue
 * @property {(options: { module: ArrayBuffer }) => void} initSync
 * @property {() => string} menus
 * @property {new (kind: string, text: string, wantsAll: boolean, value: string) => Session} Session
 */

/** A search reports where it is after this many milliseconds. */
const SLICE = 100;

/** @type {Glue} */
// @ts-expect-error The glue above this file declares it.
const glue = wasm_bindgen;
/** @type {Session | undefined} */
let session;

onmessage = (/** @type {MessageEvent<import("./engine.js").Request>} */ { data }) => {
  if (data.call === "start") return glue.initSync({ module: data.wasm });
  try {
    postMessage({ text: answer(data) });
  } catch (error) {
    postMessage({
      refusal: typeof error === "string" ? JSON.parse(error) : { message: `the engine ran out of memory, or failed (${error})` },
    });
  }
};

/** @param {Exclude<import("./engine.js").Request, { call: "start" }>} request */
function answer(request) {
  if (request.call === "menus") return glue.menus();
  session ??= new glue.Session(request.input.kind, request.input.text, request.input.wantsAll, request.input.value);
  if (request.call === "describe") return session.describe();
  if (request.call === "solve") return session.solve();
  if (request.call === "byHand") return session.by_hand(request.strategy, JSON.stringify(request.choices));
  const deadline = performance.now() + SLICE;
  session.rewind(request.strategy, request.step);
  while (!session.advance(request.step, request.untilSolution)) {
    if (performance.now() > deadline) return session.window(false);
  }
  return session.window(true);
}
