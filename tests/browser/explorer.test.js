// Drives the pages of `ferz explore` in Chromium.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { count, exploring, ferz, placed, scratch, text, valueOf } from "./driver.js";

const SUDOKU = "12.4.6.8.4.6.8.1.3.8.1.3.5.2.4.6.8.1.6.8.1.3.8.1.3.5.7.4.6.8.1.6.8.1.3.5.1.3.5.7.";
const QUEENS = ["queens", "6", "--all"];
const TABLE = ["cryptarithm", "TO+GO=OUT"];
const AS_RECORDED = ["--stats", "--engine", "general", "--threads", "1", "--symmetry", "off", "--value", "min"];

for (const model of [QUEENS, ["sudoku", SUDOKU, "--count"], TABLE, ["golomb", "4"]]) {
  test(`${model[0]}: each strategy ends on the counts of --stats`, () => exploring(model, async (page, left) => {
    /** @type {{ name: string, flags: string }[]} */
    const runs = await page.evaluate(() => JSON.parse(document.getElementById("data")?.textContent ?? "").runs);
    assert.ok(runs.length >= 6);
    for (const [index, { name, flags }] of runs.entries()) {
      await left.locator(".strategy").selectOption({ index });
      await page.click("#end");
      const lines = ferz(...model, ...flags.split(" "), ...AS_RECORDED).stderr.split("\n");
      const stats = Object.fromEntries(lines.map((line) => line.split(": ")));
      for (const key of ["nodes", "failures", "checks", "solutions"]) {
        assert.equal(await count(left, key), Number(stats[key]), `${key} of ${name}`);
      }
      assert.equal(await text(left, ".status"), "Finished");
      assert.ok(await left.locator(".notice").isHidden());
    }
  }));

  test(`${model[0]}: a phone does not scroll sideways`, () => exploring(model, async (page) => {
    await page.setViewportSize({ width: 320, height: 640 });
    await page.click("#end");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  }));

  test(`${model[0]}: a node looks the same stepped to, stepped back to and scrubbed to`, () => exploring(model, async (page) => {
    const look = () => page.locator(".now").evaluateAll((parts) => parts.map((part) =>
      [part.textContent, ...[...part.querySelectorAll(".variable, .value")].map((mark) => mark.className)].join()));
    const seen = [await look()];
    for (let node = 1; node <= 12; node++) {
      await page.keyboard.press("ArrowRight");
      seen.push(await look());
      assert.notDeepEqual(seen[node], seen[node - 1]);
    }
    for (let node = 11; node >= 0; node--) {
      await page.keyboard.press("ArrowLeft");
      assert.deepEqual(await look(), seen[node]);
    }
    for (const node of [9, 2, 12, 0]) {
      await page.keyboard.press("End");
      await page.locator("#scrubber").fill(String(node));
      assert.deepEqual(await look(), seen[node]);
    }
  }));
}

test("the buttons step, and the board and sentence show a clash", () => exploring(QUEENS, async (page, left, right) => {
  for (const button of ["#back", "#forward", "#forward", "#forward", "#back"]) await page.click(button);
  assert.equal(await text(left, ".sentence"), "Try row[1] = 0: it clashes with row[0] = 0 under “columns”.");
  assert.equal(await left.locator(".rank.clash").count(), 2);
  assert.ok(await left.locator(".attack").isVisible());
  assert.equal(await placed(left), "0 0");
  assert.match(await text(right, ".sentence"), /^Try row\[1\] = 2: propagation removes \d+ values/);
  await page.click("#start");
  assert.equal(await placed(left), "");
}));

test("each side goes through the solutions that --all prints", () => exploring(QUEENS, async (page, left, right) => {
  const solutions = ferz(...QUEENS, "--format", "line").stdout.trim().split("\n");
  assert.equal(solutions.length, 4);
  for (const [index, solution] of solutions.entries()) {
    await (index % 2 ? page.keyboard.press("n") : page.click("#solution"));
    assert.deepEqual([await placed(left), await placed(right)], [solution, solution]);
    assert.equal(await count(left, "solutions"), index + 1);
  }
  await page.keyboard.press("p");
  assert.equal(await placed(right), solutions[2]);
  await page.keyboard.press("Home");
  assert.equal(await count(left, "nodes"), 0);
}));

test("Space plays and pauses, and playing stops at the end", () => exploring(QUEENS, async (page, left) => {
  await page.click("#forward");
  await page.keyboard.press("Space");
  await left.locator(".nodes b", { hasText: /^([3-9]|\d\d+)$/ }).waitFor();
  await page.keyboard.press("Space");
  assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
  await page.selectOption("#speed", "20000");
  await page.click("#play");
  await left.locator(".status", { hasText: "Finished" }).waitFor();
  assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
}));

test("clicking a node shows its state", () => exploring(["queens", "4"], async (page, left) => {
  // The first solution ends the search, so it is the tree's lowest and last leaf.
  const { width, height } = (await left.locator("canvas").boundingBox()) ?? assert.fail();
  const position = { x: width - 18, y: height - 18 };
  await left.locator("canvas").hover({ position });
  assert.equal(await text(page, "#tip"), "Node 26: row[3] = 2, a solution");
  await left.locator("canvas").click({ position });
  assert.deepEqual([await count(left, "nodes"), await placed(left)], [26, "1 3 0 2"]);
}));

test("a tree zooms in, and back out to the whole", () => exploring(QUEENS, async (page, left) => {
  const picture = () => left.locator("canvas").evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
  await page.click("#end");
  const whole = await picture();
  await page.keyboard.press("+");
  assert.ok((await picture()) !== whole);
  await left.locator(".out").click();
  assert.ok((await picture()) === whole);
  assert.ok(await left.locator(".out").isDisabled());
}));

for (const [model, variable, value, reason] of /** @type {[string[], number, number, RegExp][]} */ ([
  [QUEENS, 3, 0, /^row\[3\] = 0: removed by “columns” with row\[0\], after row\[0\] = 0\.$/],
  [QUEENS, 3, 1, /^row\[3\] = 1: still possible\.$/],
  [["sudoku", SUDOKU], 2, 1, /^cell\[0,2\] = 1: removed by “row 1” with cell\[0,0\], after cell\[0,0\] = 1\.$/],
  [TABLE, 2, 1, /^G = 1: removed by “.+” with T, after T = 1\.$/],
])) {
  test(`${model[0]}: pointing at value ${value} explains it`, () => exploring(model, async (page, _, right) => {
    await page.click("#forward");
    await valueOf(right, variable, value).hover();
    assert.match(await text(page, "#tip"), reason);
  }));
}

test("a solved Sudoku shows its digits, with the givens set apart", () => exploring(["sudoku", SUDOKU], async (page, _, right) => {
  await page.click("#solution");
  const digits = (await right.locator(".digit").allInnerTexts()).join("");
  assert.equal(digits, ferz("sudoku", SUDOKU, "--format", "line", "--propagation", "forward").stdout.slice(0, 81));
  assert.equal((await right.locator(".given .digit").allInnerTexts()).join(""), SUDOKU.replaceAll(".", ""));
}));

test("the page says where the cap or a limit stopped a recording", async () => {
  await exploring(["queens", "10", "--all"], async (page, left, right) => {
    await page.click("#end");
    assert.match(await text(left, ".notice"), /cap of 200,000 nodes/);
    assert.deepEqual([await count(left, "nodes"), await text(left, ".status")], [200_000, "Stopped"]);
    assert.match(await text(page, "#verdict"), /at least 200,000 nodes\.$/);
    assert.ok(await right.locator(".notice").isHidden());
  });
  await exploring([...QUEENS, "--node-limit", "7"], async (_, left) => {
    assert.match(await text(left, ".notice"), /limit stopped this search after 7 nodes/);
  });
});

test("a table of thousands of variables follows a deep search", () => {
  writeFileSync(join(scratch, "sparse.col"), "p edge 3000 1\ne 1 2\n");
  return exploring(["colour", "sparse.col", "--colours", "2"], async (page, left) => {
    await page.click("#end");
    assert.equal(await left.locator(".row.current").getAttribute("data-variable"), "2999");
    assert.ok((await left.locator(".row").count()) < 50);
  });
});

test("the page follows the system's theme, until its button is pressed", () => exploring(TABLE, async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  await page.locator("html.dark").waitFor();
  assert.notEqual(await background(), light);
  await page.click("#theme");
  assert.equal(await background(), light);
}));

test("markup in a name stays text", () => {
  const name = "<!--<script></script><img src=x>.col";
  mkdirSync(dirname(join(scratch, name)));
  writeFileSync(join(scratch, name), "p edge 2 1\ne 1 2\n");
  return exploring(["colour", name], async (page) => {
    assert.ok((await text(page, "#title")).includes(name));
    assert.equal(await page.locator("img").count(), 0);
  });
});
