// Drives the playground's searches, and its choices by hand.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { EVERYWHERE, LEFT, RIGHT, browse, compared, file, playground, ferz } from "./driver.js";

/** @import { Visit } from "./driver.js" */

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
    settings.text === "10" ? ["Chromium", "Firefox"] : ["Chromium"],
  );
}

browse("a typed problem has its error marked in place, and its link restores it", async (visit) => {
  await visit.open(playground({ puzzle: "own" }));
  await visit.page.click("#text", { offset: { x: 200, y: 170 } });
  await visit.page.keyboard.type("A != Bee");
  await visit.until("#fault", /^line 5, column 6: "Bee" is neither/);
  assert.equal(await visit.text("#backdrop mark"), "Bee");
  assert.deepEqual([await visit.text("#title"), await visit.text("#aim")], ["Type your own", "This cannot be shown"]);
  assert.equal(await visit.text("#backdrop div:nth-child(5)"), "A != Bee");
  await visit.checkAccessibility();
  await visit.write("x, y in {'<b>', é}\nx != y # 100% & more");
  await visit.until(`${LEFT} .sentence`, /^Start/);
  await visit.click("#end");
  assert.equal(await visit.text(`${LEFT} .conclusion span`), "Solved. x = <b>, y = é.");
  await visit.page.waitForFunction(() => location.hash.includes("step=3,2"));
  await visit.open(await visit.page.evaluate(() => location.href));
  assert.deepEqual([await visit.text(`${LEFT} .conclusion span`), await visit.texts(".said b")], ["Solved. x = <b>, y = é.", []]);
  await visit.checkAccessibility();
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
  await visit.page.click("#take-back");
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

/** @type {(visit: Visit, side: string, variable: number, value: number) => Promise<void>} */
const choose = (visit, side, variable, value) =>
  visit.click(`${side} .marks [data-variable="${variable}"][data-value="${value}"]`);

browse("a choice after a step back replaces the later ones, and a forced value does not look chosen", async (visit) => {
  await visit.open(playground({ puzzle: "australia", mode: "hand", choices: "0_1,6_1,3_1" }));
  await visit.click("#back", "#back");
  await choose(visit, LEFT, 1, 2);
  assert.equal(await visit.setting("choices"), "0_1,1_2");
  assert.deepEqual(await visit.texts(`${LEFT} .marks text.taken:not(.unseen, .forced)`), ["red", "green"]);
  assert.deepEqual(await visit.texts(`${LEFT} .marks text.forced`), ["blue"]);
  await visit.click("#undo");
  assert.equal(await visit.setting("choices"), "0_1,6_1,3_1");
});

browse("by hand, any value can be chosen, and a solution is not called the best", async (visit) => {
  await visit.open(playground({ puzzle: "own", mode: "hand", text: "x in 1..500\ny in 1..2\nmaximise x + y" }));
  await choose(visit, LEFT, 1, 1);
  await visit.page.focus(`${LEFT} .board`);
  await visit.press("Escape", "ArrowDown");
  await visit.page.type(`${LEFT} .reasons input`, "432");
  await visit.press("Enter");
  await visit.until(`${LEFT} .conclusion span`, /^This keeps every rule, and may not be the best\. x = 432, y = 1\.$/);
  assert.deepEqual(await visit.texts(`${LEFT} .best :is(dt, b)`), ["Objective", "433"]);
});

browse("a clash joins the two variables that the sentence names", async (visit) => {
  await visit.open(playground({ puzzle: "australia", mode: "hand", choices: "0_1,3_2" }));
  const names = ["WA", "NT", "SA", "Q", "NSW", "V", "T"];
  const ends = await visit.page.$eval(`${RIGHT} .clash`, (line) => line.getAttribute("data-ends") ?? "");
  const [emptied, blamed] = ends.split(",").map((variable) => names[Number(variable)]);
  assert.equal(await visit.text(`${RIGHT} .sentence`), `Try Q = green. Fails: ${emptied} has no value left.`);
  assert.match((await visit.texts(`${RIGHT} .losses li`)).at(-1) ?? "", new RegExp(`^${emptied} loses .* with ${blamed}\\)$`));
});

browse(
  "a hopeless search says so and offers a stronger one, and it can be stopped and resumed",
  async (visit) => {
    await visit.open(playground({ text: "30", all: "1", left: "backtracking", right: "forward-checking" }));
    await visit.page.click("#end");
    await visit.until(`${LEFT} .notice span`, /^Its whole tree may have 10\^\d\d nodes, which would take .* years\.$/);
    await visit.page.click("#theme");
    await visit.click("#stop");
    const [stopped] = await visit.counts(LEFT);
    await pause(400);
    assert.deepEqual(
      [(await visit.counts(LEFT))[0], await visit.texts(".status, #stop")],
      [stopped, ["Stopped", "Stopped", "Resume"]],
    );
    await visit.page.click("#stop");
    await visit.page.waitForFunction(
      (stopped) => Number(document.querySelector(".nodes b")?.textContent?.replaceAll(",", "")) > Number(stopped),
      {},
      stopped,
    );
    await visit.click("#stop");
    const [later] = await visit.counts(LEFT);
    await visit.press("ArrowRight", "ArrowLeft", "ArrowLeft");
    assert.equal((await visit.counts(LEFT))[0], Number(later) - 1);
    await visit.open(playground({ puzzle: "golomb", text: "8", left: "backtracking" }));
    await visit.page.click("#end");
    await visit.until(`${LEFT} .notice span`, /^Its whole tree/);
    await visit.click(`${LEFT} .notice button`);
    assert.match(await visit.text(`${LEFT} .conclusion span`), /^Proved optimal: 34\./);
  },
  EVERYWHERE,
);

browse("an option or a mode never replaces a strategy in silence", async (visit) => {
  await visit.open(playground({ text: "6", left: "min-conflicts", right: "clause-learning" }));
  await visit.click("#all");
  await visit.pick("#values", "The one that leaves the other variables most values");
  assert.deepEqual(await visit.texts(".strategy option:checked"), ["Min-conflicts", "Clause learning"]);
  for (const notice of await visit.texts(".notice span"))
    assert.match(notice, /^This strategy cannot be shown: (min-conflicts|clause)/);
  await visit.click("[value=hand]", "[value=watch]");
  assert.deepEqual(await visit.texts(".strategy option:checked"), ["Min-conflicts", "Clause learning"]);
  await visit.open(playground({ mode: "hand", left: "min-conflicts" }));
  assert.equal(await visit.text(`${LEFT} .notice span`), "Min-conflicts cannot follow choices made by hand.");
});

browse("givens are marked, the zebra's clues are listed, and a conflict can be asked about", async (visit) => {
  await visit.open(playground({ puzzle: "zebra" }));
  assert.ok((await visit.texts("#rules li")).includes("the Norwegian is beside the blue house"));
  assert.equal((await visit.texts(`${LEFT} .washes .given`)).length, 2);
  await visit.open(playground({ text: "6" }));
  await visit.click("#chessboard button:nth-child(1)", "#chessboard button:nth-child(15)", "#end");
  assert.equal((await visit.texts(`${LEFT} .washes .given`)).length, 2);
  await visit.click(`${LEFT} .conclusion button`);
  assert.deepEqual(await visit.texts("#details li"), ["falling diagonals", "queen placed on 0,0", "queen placed on 2,2"]);
});

browse("a link of the release opens on the same problem and step", async (visit) => {
  /** @type {[string, string, number[][]][]} Each link's settings, and the heading and the counts that it had. */
  const links = JSON.parse(readFileSync(file("tests/fixtures/playground-links.json"), "utf8"));
  for (const [settings, title, counts] of links) {
    await visit.open(playground({}) + settings);
    assert.deepEqual(
      [await visit.text("#title"), await visit.counts(LEFT), await visit.counts(RIGHT)],
      [title, ...counts],
      settings,
    );
  }
});

browse("a step far into a search is the same by a link as on the command line", async (visit) => {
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
  await visit.open(playground({ text: "12", all: "1", left: "backtracking", right: "forward-checking", step: "400000,400000" }));
  for (const [side, { nodes, failures, checks }] of JSON.parse(lines).entries()) {
    assert.deepEqual((await visit.counts([LEFT, RIGHT][side])).slice(0, 3), [nodes, failures, checks]);
  }
});
