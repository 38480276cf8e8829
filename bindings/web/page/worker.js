// Runs the engine beside the page, so that no search can hold the page up. It follows the engine's generated glue.

/**
 * @typedef {object} Session What `src/lib.rs` offers.
 * @property {() => string} read
 * @property {() => string} describe
 * @property {(isByHand: boolean) => string} opening
 * @property {(strategy: number, step: number) => void} rewind
 * @property {(step: number, untilSolution: boolean) => boolean} advance
 * @property {(looksAhead: boolean) => string} window
 * @property {(strategy: number, choices: string) => string} by_hand
 * @property {(stroke: string) => string} play
 * @property {(question: string) => void} ask
 * @property {() => string} news
 * @property {() => void} free
 */
/**
 * @typedef {object} Glue
 * @property {(options: { module: ArrayBuffer }) => void} initSync
 * @property {() => string} menus
 * @property {new (input: string) => Session} Session
 */

/** A search reports where it is after this many milliseconds. */
const SLICE = 100;

/** @type {Glue} */
// @ts-expect-error The glue above this file declares it.
const glue = wasm_bindgen;
/** @type {{ input: string, session: Session } | null} */
let latest = null;

onmessage = (/** @type {MessageEvent<import("./engine.js").Request>} */ { data }) => {
  if (data.call === "start") return glue.initSync({ module: data.wasm });
  try {
    postMessage({ text: answer(data) });
  } catch (error) {
    postMessage(typeof error === "string" ? { refusal: JSON.parse(error) } : { failure: String(error) });
  }
};

/** @param {string} input */
function sessionFor(input) {
  if (latest?.input === input) return latest.session;
  latest?.session.free();
  latest = null;
  latest = { input, session: new glue.Session(input) };
  return latest.session;
}

/** @param {Exclude<import("./engine.js").Request, { call: "start" }>} request */
function answer(request) {
  if (request.call === "menus") return glue.menus();
  const session = sessionFor(JSON.stringify(request.input));
  switch (request.call) {
    case "read":
    case "describe":
    case "news":
      return session[request.call]();
    case "play":
    case "ask":
      return session[request.call](JSON.stringify(request.what));
    case "opening":
      return session.opening(request.isByHand);
    case "byHand":
      return session.by_hand(request.strategy, JSON.stringify(request.choices));
  }
  const deadline = performance.now() + SLICE;
  session.rewind(request.strategy, request.step);
  while (!session.advance(request.step, request.untilSolution)) {
    if (performance.now() > deadline) return session.window(false);
  }
  return session.window(true);
}
