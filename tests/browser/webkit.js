// Puppeteer cannot drive WebKit. This gives the tests as much of its interface as they use, over WebDriver.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";

/** This only ends a test that hangs. The longest search here takes seconds, and several times that on a busy machine. */
export const TIMEOUT = 120_000;
/** @type {Record<string, string>} WebDriver's codes for keys. */
const KEYS = {
  Backspace: "\ue003",
  Enter: "\ue006",
  Escape: "\ue00c",
  ArrowLeft: "\ue012",
  ArrowUp: "\ue013",
  ArrowRight: "\ue014",
  ArrowDown: "\ue015",
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  server.close();
  return port;
}

/** @type {(attempt: () => Promise<unknown>, what: string) => Promise<void>} */
async function poll(attempt, what) {
  for (const started = Date.now(); !(await attempt()); await pause(20))
    assert.ok(Date.now() - started < TIMEOUT, `waiting for ${what}`);
}

/** @param {(path: string, body?: object) => Promise<any>} send Within one session. */
function pageOf(send) {
  /** @type {(script: string, ...args: unknown[]) => Promise<any>} */
  const run = (script, ...args) => send("/execute/sync", { script: `return (${script})(...arguments)`, args });
  /** @type {(selector: string) => Promise<string>} */
  const element = async (selector) =>
    String(Object.values(await send("/element", { using: "css selector", value: selector }))[0]);
  /** @type {(type: string, actions: object[]) => Promise<void>} */
  const act = (type, actions) => send("/actions", { actions: [{ type, id: type, actions }] });
  /** @type {(key: string) => Promise<void>} */
  const press = (key) =>
    act(
      "key",
      ["keyDown", "keyUp"].map((type) => ({ type, value: KEYS[key] ?? key })),
    );
  return {
    on() {},
    setDefaultTimeout() {},
    setViewport: (/** @type {object} */ size) => send("/window/rect", size),
    goto: (/** @type {string} */ url) => send("/url", { url }),
    reload: () => send("/refresh", {}),
    goBack: () => send("/back", {}),
    evaluate: (/** @type {Function} */ script, /** @type {unknown[]} */ ...args) => run(String(script), ...args),
    /** @type {(script: Function, options: object, ...args: unknown[]) => Promise<void>} */
    waitForFunction: (script, _, ...args) => poll(() => run(String(script), ...args), String(script)),
    click: async (/** @type {string} */ selector) => send(`/element/${await element(selector)}/click`, {}),
    /** @type {(selector: string, value: string) => Promise<void>} */
    select: async (selector, value) => send(`/element/${await element(`${selector} [value="${value}"]`)}/click`, {}),
    keyboard: { press },
    mouse: {
      /** @type {(x: number, y: number) => Promise<void>} */
      move: (x, y) => act("pointer", [{ type: "pointerMove", x: Math.round(x), y: Math.round(y) }]),
      down: () => act("pointer", [{ type: "pointerDown", button: 0 }]),
      up: () => act("pointer", [{ type: "pointerUp", button: 0 }]),
    },
  };
}

/**
 * @param {string} xvfb WebKit for GTK needs a display.
 * @param {string} driver
 * @returns {Promise<import("puppeteer-core").Browser>}
 */
export async function launchWebKit(xvfb, driver) {
  const port = await freePort();
  const server = spawn(xvfb, ["-a", "-s", "-screen 0 1600x1100x24", driver, `--port=${port}`], {
    stdio: "ignore",
    detached: true,
  });
  /** @type {(path: string, body?: object, method?: string) => Promise<any>} */
  const send = async (path, body, method = body ? "POST" : "GET") => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    return response.ok ? value : assert.fail(`${path}: ${value.error} ${value.message}`);
  };
  await poll(() => send("/status").catch(() => false), "WebKit's driver");
  const browser = {
    async createBrowserContext() {
      const session = `/session/${(await send("/session", { capabilities: {} })).sessionId}`;
      return {
        newPage: () => pageOf((path, body) => send(session + path, body)),
        close: () => send(session, undefined, "DELETE"),
      };
    },
    close: () => process.kill(-Number(server.pid)),
  };
  return /** @type {any} */ (browser);
}
