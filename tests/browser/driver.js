// Runs `ferz`, Chromium, Firefox and WebKit, all from the PATH, and reads a page as a person would.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import puppeteer, { KnownDevices } from "puppeteer-core";
import { TIMEOUT, launchWebKit } from "./webkit.js";

/** @import { Page } from "puppeteer-core" */

/** @param {string[]} names */
function program(...names) {
  const found = names
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  return found ?? assert.fail(`${names[0]} is not on the PATH`);
}

const chromium = () =>
  puppeteer.launch({ executablePath: program("chromium"), args: process.getuid?.() === 0 ? ["--no-sandbox"] : [] });
/** Chromium's sandbox does not start as root, which is how CI runs. A phone is Chromium with a phone's screen and touch. */
const LAUNCHERS = {
  Chromium: chromium,
  Phone: chromium,
  Firefox: () => puppeteer.launch({ browser: "firefox", executablePath: program("firefox", "firefox-esr") }),
  WebKit: () => launchWebKit(program("xvfb-run"), program("WebKitWebDriver")),
};
/** @typedef {keyof typeof LAUNCHERS} BrowserName */
/** @type {Partial<Record<BrowserName, import("puppeteer-core").Browser>>} */
const browsers = {};
/** @type {BrowserName[]} */
export const EVERYWHERE = ["Chromium", "Firefox", "WebKit"];

/** Where `ferz` runs. */
export const scratch = mkdtempSync(join(tmpdir(), "ferz-browser-"));
after(async () => {
  for (const browser of Object.values(browsers)) await browser.close();
  rmSync(scratch, { recursive: true });
});

/** @param {string[]} args */
export function ferz(...args) {
  const result = spawnSync("ferz", args, { cwd: scratch, encoding: "utf8" });
  assert.ok(
    result.status === 0 || (result.status === 3 && args.includes("--node-limit")),
    `ferz ${args.join(" ")}: ${result.error ?? result.stderr}`,
  );
  return result;
}

/** @type {Map<string, string>} */
const pages = new Map();

/**
 * The address of a model's explorer page.
 * @param {string[]} model
 */
export function explored(...model) {
  const path = pages.get(model.join()) ?? join(scratch, `${pages.size}.html`);
  if (!pages.has(model.join())) ferz("explore", ...model, "--output", path);
  pages.set(model.join(), path);
  return pathToFileURL(path).href;
}

/** @type {(path: string) => string} A file of the repository. */
export const file = (path) => resolve("../..", path);

/** @type {(settings: Record<string, string>) => string} `bindings/web/build target/playground.html` must have been run. */
export const playground = (settings) => `${pathToFileURL(file("target/playground.html"))}#${new URLSearchParams(settings)}`;

export const [LEFT, RIGHT] = [".pane:first-child", ".pane:last-child"];

/**
 * A page's `$eval` or `$$eval` in one message. Puppeteer's own send several, which is most of the time of a long walk.
 * @param {Page} page
 * @param {string} found Code that finds the elements by `selector`.
 * @returns {(selector: string, script: Function, ...args: unknown[]) => Promise<unknown>}
 */
const evaluator =
  (page, found) =>
  (selector, script, ...args) =>
    page.evaluate(
      /** @type {(...args: unknown[]) => unknown} */ (
        new Function("selector", "...args", `return (${script})(${found}, ...args)`)
      ),
      selector,
      ...args,
    );

export class Visit {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    Object.assign(page, {
      $eval: evaluator(page, "document.querySelector(selector)"),
      $$eval: evaluator(page, "[...document.querySelectorAll(selector)]"),
    });
  }

  /** Waits until the page has nothing more to work out. */
  async rest() {
    await this.page.waitForFunction(
      () => {
        const isDesk = /play|solve/.test(document.body?.dataset.mode ?? "");
        const isIdle = document.querySelector(isDesk ? "#answer" : "#panes")?.getAttribute("aria-busy") === "false";
        return (
          !document.querySelector("body[aria-busy=true], #sheet[aria-busy=true]") &&
          (isIdle || document.querySelector("#fault")?.textContent)
        );
      },
      { polling: 10 },
    );
  }

  /** @param {string} address */
  async open(address) {
    await this.page.goto("about:blank");
    await this.page.goto(address);
    await this.rest();
  }

  /** Presses the browser's own button, since a script that leaves its page may be gone before it has answered. */
  async back() {
    await this.page.goBack();
    await this.rest();
  }

  /** @param {string[]} selectors */
  async click(...selectors) {
    for (const selector of selectors) {
      await this.page.click(selector);
      await this.rest();
    }
  }

  /** @param {import("puppeteer-core").KeyInput[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.rest();
    }
  }

  /** @type {(text: string, isPasted?: boolean) => Promise<void>} Replaces all that is in the box, as typing or as a paste does. */
  async write(text, isPasted = false) {
    await this.page.$eval(
      "textarea#text",
      (box, text, isPasted) => {
        box.select();
        if (isPasted) box.dispatchEvent(new Event("paste"));
        Object.assign(box, { value: text }).dispatchEvent(new Event("input"));
      },
      text,
      isPasted,
    );
    await this.rest();
  }

  /** @type {(selector: string, label: string) => Promise<void>} Picks from a menu by what it says. */
  async pick(selector, label) {
    const value = await this.page.$$eval(
      `${selector} option`,
      (options, label) => options.find(({ textContent }) => textContent === label)?.getAttribute("value"),
      label,
    );
    await this.page.select(selector, value ?? assert.fail(`${selector} has no ${label}`));
    await this.rest();
  }

  /** @type {(selector: string) => Promise<string[]>} With no-break spaces made plain. */
  texts(selector) {
    return this.page.$$eval(selector, (elements) =>
      elements.map(({ textContent }) => (textContent ?? "").replaceAll("\u00a0", " ")),
    );
  }

  /** @type {(selector: string) => Promise<string>} */
  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  /** @type {(selector: string, pattern: RegExp) => Promise<unknown>} */
  until(selector, pattern) {
    const matches = (/** @type {string} */ selector, /** @type {string} */ source) =>
      new RegExp(source).test(document.querySelector(selector)?.textContent ?? "");
    return this.page.waitForFunction(matches, { polling: 20 }, selector, pattern.source);
  }

  /** @type {(side: string) => Promise<(number | null)[]>} Nodes, failures, checks and solutions. */
  async counts(side) {
    return (await this.texts(`${side} .counts div:not(.best) b`)).map((count) =>
      count === "–" ? null : Number(count.replaceAll(",", "")),
    );
  }

  /** @type {(side: string) => Promise<string>} The values that a board's variables are down to, as `--format line` has them. */
  taken(side) {
    return this.page.$$eval(`${side} .marks .taken[data-value]`, (marks) =>
      marks.map((mark) => mark.getAttribute("data-value")).join(" "),
    );
  }

  /** @type {(selector: string) => Promise<{ top: number, bottom: number, width: number }[]>} */
  boxes(selector) {
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.getBoundingClientRect().toJSON()));
  }

  /** @type {(selector: string, words: string) => Promise<void>} Clicks the one of several buttons that says so. */
  async clickOn(selector, words) {
    const place = (await this.texts(selector)).indexOf(words);
    assert.ok(place >= 0, `${selector} has no ${words}`);
    await this.page.$$eval(selector, (buttons, place) => buttons[place] instanceof HTMLElement && buttons[place].click(), place);
    await this.rest();
  }

  /** @type {(name: string) => Promise<string | null>} A setting of the address, once that has caught up with the page. */
  async setting(name) {
    await pause(400);
    return this.page.evaluate((name) => new URLSearchParams(location.hash.slice(1)).get(name), name);
  }

  /** Fails on whatever axe finds, in either theme. */
  async checkAccessibility() {
    await this.page.evaluate(axe.source);
    for (let theme = 0; theme < 2; theme++) {
      const faults = await this.page.evaluate(
        "axe.run().then(({ violations }) => violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`))",
      );
      assert.deepEqual(faults, []);
      await this.page.$eval("button#theme", (button) => button.click());
    }
  }
}

/**
 * Each strategy's nodes, failures, checks and solutions as `ferz compare` counts them, by its name on the page.
 * @param {string[]} model
 * @returns {[string, (number | null)[]][]}
 */
export function compared(...model) {
  /** @type {{ strategy: string, nodes: number, failures: number, checks: number | null, solutions: number, stopped: boolean }[]} */
  const rows = JSON.parse(ferz("compare", ...model, "--format", "json").stdout);
  return rows
    .filter(({ stopped }) => !stopped)
    .map((row) => [row.strategy[0].toUpperCase() + row.strategy.slice(1), [row.nodes, row.failures, row.checks, row.solutions]]);
}

/**
 * A test in each browser of `where`, which also fails on any error in the console and any request to the network.
 * @param {string} name
 * @param {(visit: Visit) => Promise<void>} steps
 * @param {BrowserName[]} where
 */
export function browse(name, steps, where = ["Chromium"]) {
  for (const kind of where) {
    test(`${name} (${kind})`, async (running) => {
      // Each test has storage of its own.
      const context = await (browsers[kind] ??= await LAUNCHERS[kind]()).createBrowserContext();
      /** @type {string[]} */
      const complaints = [];
      // A failure here does not hide that of a step, as it would in a `finally`.
      running.after(async () => {
        await context.close();
        complaints.forEach((complaint) => running.diagnostic(complaint));
        assert.deepEqual(complaints, []);
      });
      const page = await context.newPage();
      page.setDefaultTimeout(TIMEOUT);
      page.on("pageerror", (error) => complaints.push(String(error)));
      page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
      page.on("request", (request) => !/^(file|data|blob|about):/.test(request.url()) && complaints.push(request.url()));
      if (kind === "Phone") await page.emulate(KnownDevices["Pixel 5"]);
      else await page.setViewport({ width: 1440, height: 900 });
      await steps(new Visit(page));
    });
  }
}
