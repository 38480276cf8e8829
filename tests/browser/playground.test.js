// Drives the playground, which `bindings/web/build target/playground.html` must have written.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { LEFT, RIGHT, browse, compared, ferz } from "./driver.js";

/** @import { Visit } from "./driver.js" */

/** @type {(path: string) => string} */
const file = (path) => resolve("../..", path);
/** @type {(settings: Record<string, string>) => string} */
const playground = (settings) => `${pathToFileURL(file("target/playground.html"))}#${new URLSearchParams(settings)}`;

/** @type {(visit: Visit, text: string) => Promise<void>} */
async function paste(visit, text) {
  await visit.page.$eval(
    "textarea#text",
    (box, text) => Object.assign(box, { value: text }).dispatchEvent(new Event("input")),
    text,
  );
  await visit.page.waitForFunction((text) => new URLSearchParams(location.hash.slice(1)).get("text") === text, {}, text);
}

for (const [settings, model] of /** @type {[Record<string, string>, string[]][]} */ ([
  [{ text: "9 2,4", all: "1" }, ["queens", "9", "--place", "2,4", "--all"]],
  [{ text: "8", value: "lcv" }, ["queens", "8", "--value", "lcv"]],
  [{ text: "7", value: "upper-half" }, ["queens", "7", "--value", "upper-half"]],
  [{ text: "10" }, ["queens", "10"]],
  [{ puzzle: "schedule" }, ["csp", file("examples/csp/schedule.csp")]],
  [{ puzzle: "sudoku" }, ["sudoku", file("examples/puzzles/sudoku.txt")]],
  [{ puzzle: "magic-square" }, ["magic-square", "3"]],
  [{ puzzle: "hitori" }, ["hitori", file("examples/puzzles/hitori.txt")]],
])) {
  browse(
    `${model[0]}: the counts equal the command line's`,
    async (visit) => {
      await visit.open(playground(settings));
      const rows = compared(...model, "--node-limit", "200000");
      assert.ok(rows.length >= 7);
      for (const [index, [name, counts]] of rows.entries()) {
        if (index === 0) await visit.pick(`${LEFT} .strategy`, "Global propagation");
        await visit.pick(`${RIGHT} .strategy`, name);
        await visit.click("#end");
        assert.deepEqual(await visit.counts(RIGHT), counts, name);
      }
    },
    settings.text === "10" ? undefined : ["Chromium"],
  );
}

browse(
  "every example is drawn, is searched to a solution and is just solved",
  async (visit) => {
    await visit.open(playground({ left: "clause-learning", right: "global-propagation-smallest-first" }));
    const examples = await visit.texts("#example option");
    assert.ok(examples.length >= 29);
    for (const example of examples) {
      await visit.pick("#example", example);
      assert.equal(await visit.text("#fault"), "", example);
      assert.notEqual(await visit.text("#view option:checked"), "Table of values", example);
      if (example === "Pentominoes") continue;
      await visit.click("#end");
      for (const words of await visit.texts(".conclusion span")) assert.match(words, /^(Solved|Proved optimal)/, example);
    }
    await visit.click("[value=solve]");
    for (const example of examples) {
      await visit.pick("#example", example);
      await visit.until(
        "#answer p",
        /^(Here is a solution\. There are others|This is the only solution|Proved optimal: \d+)\.\s+Stop$/,
      );
      assert.ok(await visit.page.waitForFunction(() => document.querySelector("img")?.naturalWidth), example);
    }
  },
  ["Chromium"],
);

browse("a typed problem has its error marked in place, and its link restores it", async (visit) => {
  await visit.open(playground({ puzzle: "own" }));
  await visit.page.click("#text", { offset: { x: 200, y: 200 } });
  await visit.page.keyboard.type("A != Bee");
  await visit.until("#fault", /^line 5, column 6: "Bee" is neither/);
  assert.equal(await visit.text("#backdrop mark"), "Bee");
  await visit.checkAccessibility();
  await paste(visit, "x, y in {'<b>', é}\nx != y # 100% & more");
  await visit.until(`${LEFT} .sentence`, /^Start/);
  await visit.click("#end");
  assert.equal(await visit.text(`${LEFT} .conclusion span`), "Solved. x = <b>, y = é.");
  await visit.page.waitForFunction(() => location.hash.includes("step=3,2"));
  await visit.open(await visit.page.evaluate(() => location.href));
  assert.deepEqual([await visit.text(`${LEFT} .conclusion span`), await visit.texts(".said b")], ["Solved. x = <b>, y = é.", []]);
  await visit.checkAccessibility();
});

browse("a Sudoku and a puzz.link address can be pasted, and queens clicked on", async (visit) => {
  await visit.open(playground({ puzzle: "sudoku", mode: "solve" }));
  await paste(visit, readFileSync(file("tests/fixtures/pencil/nurikabe.url"), "utf8"));
  await visit.until("#title", /^Nurikabe$/);
  await paste(visit, "2 2 . .\n. . . .\n. . . .\n. . . .");
  await visit.until("#words", /^No solution\.$/);
  await visit.pick("#example", "Queens");
  await visit.click("#all", "#chessboard button:nth-child(2)");
  await visit.until("#words", /^This is the only solution\.$/);
  assert.equal(await visit.page.$eval("img", ({ src }) => decodeURIComponent(src).split("♛").length - 1), 6);
  await visit.checkAccessibility();
  // A count of this size runs on WebAssembly's vectors.
  await visit.open(playground({ puzzle: "queens", mode: "solve", text: "13", all: "1" }));
  await visit.until("#words", /^This is one of 73712 solutions\.$/);
});

browse("a count has the answer and the plan that it has on the command line", async (visit) => {
  const kinds = { australia: "csp", fillomino: "fillomino", sudoku: "sudoku" };
  for (const [puzzle, kind] of Object.entries(kinds)) {
    const path = file(kind === "csp" ? `examples/csp/${puzzle}.csp` : `tests/fixtures/pencil/${puzzle}.txt`);
    const input = kind === "sudoku" ? "1..4.4...1..4..1" : path;
    const { stdout, stderr } = ferz(kind, input, "--count", "-v");
    const plan = /\] plan: (.*\n( {4}.*\n)*)/.exec(stderr)?.[1].replaceAll("\n    ", "\n").trim();
    const text = kind === "sudoku" ? input : readFileSync(path, "utf8");
    await visit.open(playground({ puzzle, mode: "solve", text, all: "1" }));
    await visit.until("#words", stdout === "1\n" ? /^This is the only/ : new RegExp(`one of ${stdout.trim()} solutions`));
    assert.equal(await visit.page.$eval("#plan", ({ textContent }) => textContent), plan);
  }
});

browse("choices by hand propagate as each strategy would", async (visit) => {
  await visit.open(playground({ puzzle: "australia", mode: "hand" }));
  /** @type {(variable: number, value: number) => Promise<void>} */
  const choose = async (variable, value) => {
    const before = await visit.text(`${LEFT} .sentence`);
    await visit.page.click(`${LEFT} .marks [data-variable="${variable}"][data-value="${value}"]`);
    await visit.page.waitForFunction(
      (before) => document.querySelector(".sentence")?.textContent?.replaceAll("\u00a0", " ") !== before,
      {},
      before,
    );
    await visit.rest();
  };
  await choose(0, 1);
  await choose(3, 2);
  // The textbook's case in which forward checking sees nothing wrong, and arc consistency does.
  assert.equal(await visit.text(`${LEFT} .sentence`), "Try Q = green. This removes 3 values from 3 variables.");
  assert.match(await visit.text(`${RIGHT} .sentence`), /^Try Q = green\. Fails/);
  await visit.checkAccessibility();
  await visit.page.click("#undo");
  await visit.until(`${RIGHT} .sentence`, /^Try WA = red/);
  await visit.open(playground({ text: "4", mode: "hand", left: "backtracking", choices: "3_2,0_1,2_0" }));
  await visit.page.focus(`${LEFT} .board`);
  await visit.press("ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", "Enter");
  await visit.until(`${LEFT} .conclusion span`, /^Solved/);
  await visit.open(playground({ text: "4", mode: "hand", left: "backtracking", choices: "3_2,0_2" }));
  assert.deepEqual(await visit.texts(".sentence"), [
    "Try row[0] = 2. Fails (columns, with row[3]).",
    "Try row[0] = 2. Fails: that value has been ruled out already.",
  ]);
});

browse("a search that never ends leaves the page responsive, and Stop stops it", async (visit) => {
  await visit.open(playground({ text: "30", all: "1" }));
  await visit.page.click("#end");
  await visit.until(`${LEFT} .nodes b`, /\d,\d{3},\d{3}/);
  await visit.page.click("#theme");
  await visit.click("#stop");
  const [stopped] = await visit.counts(LEFT);
  await pause(400);
  assert.equal((await visit.counts(LEFT))[0], stopped);
  await visit.press("ArrowRight", "ArrowLeft", "ArrowLeft");
  assert.equal((await visit.counts(LEFT))[0], Number(stopped) - 1);
  await visit.press("Home");
  assert.deepEqual(await visit.counts(LEFT), [0, 0, 0, 0]);
  await visit.click("[value=solve]");
  await visit.page.click("#halt");
  assert.equal(await visit.text("#status"), "Stopped.");
});

browse(
  "a step far into a search is the same by a link as on the command line",
  async (visit) => {
    const lines = ferz(
      "compare",
      "queens",
      "12",
      "--all",
      "--node-limit",
      "400000",
      "--propagation",
      "forward",
      "--format",
      "json",
    ).stdout;
    await visit.open(playground({ text: "12", all: "1", step: "400000,400000" }));
    for (const [side, { nodes, failures, checks }] of JSON.parse(lines).entries()) {
      assert.deepEqual((await visit.counts([LEFT, RIGHT][side])).slice(0, 3), [nodes, failures, checks]);
    }
  },
  ["Chromium"],
);
