// Runs `ferz` and Chromium, both from the PATH, and reads an explorer page as a person would.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Locator, Page } from "playwright-core" */

const executablePath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
assert.ok(executablePath, "chromium is not on the PATH");
const browser = await chromium.launch({ executablePath });

/** Where `ferz` runs. */
export const scratch = mkdtempSync(join(tmpdir(), "ferz-browser-"));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** @param {string[]} args */
export function ferz(...args) {
  const result = spawnSync("ferz", args, { cwd: scratch, encoding: "utf8" });
  assert.equal(result.status, 0, `ferz ${args.join(" ")}: ${result.error ?? result.stderr}`);
  return result;
}

/**
 * Opens a model's page for `visit`, and fails on any error in the console or any request.
 * @param {string[]} model
 * @param {(page: Page, left: Locator, right: Locator) => Promise<void>} visit
 */
export async function exploring(model, visit) {
  ferz("explore", ...model, "--output", "page.html");
  const address = pathToFileURL(join(scratch, "page.html")).href;
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  /** @type {string[]} */
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("request", (request) => request.url() !== address && complaints.push(request.url()));
  try {
    await page.goto(address);
    await visit(page, page.locator(".pane").first(), page.locator(".pane").last());
    assert.deepEqual(complaints, []);
  } finally {
    await page.close();
  }
}

/** @type {(within: Locator | Page, selector: string) => Promise<string>} With no-break spaces made plain. */
export const text = async (within, selector) => (await within.locator(selector).innerText()).replaceAll("\u00a0", " ");

/** @type {(pane: Locator, name: string) => Promise<number>} NaN where the page shows no number. */
export const count = async (pane, name) => Number((await text(pane, `.${name} b`)).replaceAll(",", ""));

/** @type {(pane: Locator) => Promise<string>} The columns of the marks that stand on a board, as `--format line` has them. */
export const placed = (pane) =>
  pane.locator(".rank.single .open").evaluateAll((marks) => marks.map((mark) => mark.dataset.value).join(" "));

/** @type {(pane: Locator, variable: number, value: number) => Locator} */
export const valueOf = (pane, variable, value) => pane.locator(`[data-variable="${variable}"] [data-value="${value}"]`);
