// Plays puzzles in the playground, and asks about them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { EVERYWHERE, browse, ferz, file, playground } from "./driver.js";

/** @import { Visit } from "./driver.js" */

const SUDOKU = "2..1\n....\n.32.\n....";
/** The colours of what differs or is looked at, and of a clue at fault. */
const [YELLOW, RED] = ["#ffdf6b", "#ffc4c0"].map((colour) => `#sheet rect[fill="${colour}"]`);

/** @type {(path: string) => string} */
const read = (path) => readFileSync(file(path), "utf8");

/**
 * Where a row and a column of a plain board are on the screen. Halves lie on the lines between cells.
 * @type {(visit: Visit, cell: number[]) => Promise<[number, number]>}
 */
function locate(visit, cell) {
  return visit.page.evaluate(([row, column]) => {
    const svg = /** @type {SVGSVGElement} */ (document.querySelector("#sheet svg"));
    const { x, y } = new DOMPoint(32 + 40 * column, 32 + 40 * row).matrixTransform(svg.getScreenCTM() ?? undefined);
    return /** @type {[number, number]} */ ([x, y]);
  }, cell);
}

/** @type {(visit: Visit, ...cells: number[][]) => Promise<void>} Clicks one cell, or drags through several. */
async function drag(visit, ...cells) {
  for (const [place, cell] of cells.entries()) {
    await visit.page.mouse.move(...(await locate(visit, cell)));
    if (place === 0) await visit.page.mouse.down();
  }
  await visit.page.mouse.up();
  await visit.rest();
}

browse(
  "whatever is pasted is read as its own kind, with its rules",
  async (visit) => {
    await visit.open(playground({ mode: "solve" }));
    for (const [text, title, rules] of /** @type {const} */ ([
      [SUDOKU, "Sudoku", /numbers from 1 to 4/],
      [read("tests/fixtures/pencil/nurikabe.url"), "Nurikabe", /connected sea/],
      ["https://puzz.link/p?sudoku/4/4/2h1k32k", "Sudoku", /numbers from 1 to 4/],
      [".Shape~4x4.Thermo~R1C1~R1C2~R1C3", "Sudoku variant", /thermometer/],
      [read("examples/puzzles/nonogram.txt"), "Nonogram", /runs/],
      [read("examples/puzzles/masyu.txt"), "Masyu", /pearls/],
      ["x, y in {'<b>', é}\nx != y", "Your problem", /every rule/],
      [read("examples/puzzles/sudoku-variant.txt"), "Sudoku variant", /cage/],
    ])) {
      await visit.write(text, true);
      assert.deepEqual([await visit.text("#fault"), await visit.text("#title")], ["", title]);
      assert.match(await visit.text("#rules p"), rules);
      assert.deepEqual(await visit.texts("#desk b, #rules b"), []);
    }
    await visit.write(read("examples/puzzles/shikaku.txt"), true);
    assert.match(await visit.text("#fault"), /^This could be several kinds/);
    await visit.clickOn("#kinds button", "Shikaku");
    assert.deepEqual(await visit.texts("#title, #words"), ["Shikaku", "This is the only solution."]);
    await visit.write("2..1.....32.....\n1..4.4...1..4..1", true);
    assert.deepEqual(await visit.texts("#several span, #words"), ["of 2", "This is the only solution."]);
  },
  EVERYWHERE,
);

browse(
  "a Sudoku is played by mouse and keyboard, with a hint in stages",
  async (visit) => {
    await visit.open(playground({ puzzle: "sudoku", mode: "play", text: SUDOKU }));
    await drag(visit, [0, 1]);
    await visit.press(" ", "3", "4", " ");
    assert.equal(await visit.text("#said"), "r1c2: marks 3 4");
    await visit.clickOn("#keys button", "3");
    await visit.click("#hint", "#hint", "#hint");
    assert.deepEqual(await visit.texts("#details li"), ["it is wrong that r1c2 is 3"]);
    await drag(visit, [0, 1]);
    await visit.press("Backspace", "9");
    assert.equal(await visit.text("#said"), "Refused: 9 cannot go there.");
    await visit.click("#wipe", "#hint");
    const [step] = JSON.parse(ferz("sudoku", SUDOKU, "--hint", "--format", "json").stdout).steps;
    assert.deepEqual([await visit.text("#words"), (await visit.boxes(YELLOW)).length], ["Look at what is yellow.", 4]);
    await visit.click("#hint");
    assert.equal(await visit.text("#words"), `The technique: ${step.technique}.`);
    await visit.click("#hint");
    assert.deepEqual(await visit.texts("#details li"), step.deductions);
    for (const [row, values] of ["2431", "3142", "1324", "4213"].entries()) {
      await drag(visit, [row, 0]);
      for (const value of values) await visit.press(/** @type {"1"} */ (value), "ArrowRight");
    }
    assert.equal(await visit.text("#words"), "Solved: this keeps every rule.");
  },
  EVERYWHERE,
);

browse(
  "lines, rectangles and shades are drawn by dragging",
  async (visit) => {
    await visit.open(playground({ puzzle: "masyu", mode: "play", text: "3 3\nb - -\n- - -\n- - b" }));
    await drag(visit, [0, 0], [0, 2], [2, 2], [2, 0], [0, 0]);
    assert.equal(await visit.text("#words"), "Solved: this keeps every rule.");
    await drag(visit, [0, 0.5]);
    assert.deepEqual(await visit.texts("#said, #words"), ["the loop passes between r1c1 and r1c2: crossed out", ""]);
    await visit.open(playground({ puzzle: "slitherlink", mode: "play", text: "1 2\n3 3" }));
    await drag(visit, [-0.5, -0.5], [-0.5, 1.5], [0.5, 1.5], [0.5, -0.5], [-0.5, -0.5]);
    assert.equal(await visit.text("#words"), "Solved: this keeps every rule.");
    await visit.open(playground({ puzzle: "shikaku", mode: "play", text: "2 3\n4 - -\n- - 2" }));
    await drag(visit, [1, 1], [0, 0]);
    await drag(visit, [0, 2], [1, 2]);
    assert.equal(await visit.text("#words"), "Solved: this keeps every rule.");
    await visit.open(playground({ puzzle: "nurikabe", mode: "play", text: "2 3\n3 - -\n- - -" }));
    await drag(visit, [1, 0], [1, 2]);
    assert.equal(await visit.text("#words"), "Solved: this keeps every rule.");
  },
  EVERYWHERE,
);

browse(
  "a finger taps, draws and writes, and can hit the cells of a large board",
  async (visit) => {
    const { touchscreen } = visit.page;
    /** @type {(settings: Record<string, string>) => Promise<void>} */
    const open = async (settings) => {
      await visit.open(playground({ mode: "play", ...settings }));
      await visit.page.$eval("#sheet", (sheet) => sheet.scrollIntoView());
    };
    await open({ puzzle: "masyu", text: "3 3\nb - -\n- - -\n- - b" });
    await touchscreen.touchStart(...(await locate(visit, [0, 0])));
    for (const cell of [
      [0, 2],
      [2, 2],
      [2, 0],
      [0, 0],
    ])
      await touchscreen.touchMove(...(await locate(visit, cell)));
    await touchscreen.touchEnd();
    await visit.until("#words", /^Solved/);
    await open({ puzzle: "sudoku", text: SUDOKU });
    await touchscreen.tap(...(await locate(visit, [1, 2])));
    await visit.until("#said", /^r2c3: empty$/);
    await visit.page.tap("#keys button:nth-child(4)");
    await visit.until("#said", /^r2c3: 4$/);
    await visit.checkAccessibility();
    await open({ puzzle: "queens", text: "40" });
    const [[left], [right]] = [await locate(visit, [3, 3]), await locate(visit, [3, 4])];
    assert.ok(right - left >= 23.9 && (await visit.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)));
    await visit.page.$eval("#sheet", (sheet) => sheet.scrollTo(2000, 2000));
    await touchscreen.tap(...(await locate(visit, [39, 38])));
    await visit.until("#said", /^row 39, column 38: row\[39\] = 38$/);
    const [{ width }] = await visit.boxes("#sheet svg");
    await visit.page.tap("#closer");
    assert.ok((await visit.boxes("#sheet svg"))[0].width > 1.3 * width);
  },
  ["Phone"],
);

browse("the count and the candidates follow the clues, and each verdict has its reason", async (visit) => {
  await visit.open(playground({ puzzle: "sudoku", mode: "play", text: SUDOKU }));
  await visit.click("[data-ask=candidates]", "[value=clue]");
  await drag(visit, [0, 0]);
  await visit.press("Backspace");
  const open = "...1.....32.....";
  const count = ferz("sudoku", open, "--count").stdout.trim();
  assert.match(await visit.text("#words"), new RegExp(`^There are ${count} solutions\\.`));
  const candidates = ferz("sudoku", open, "--candidates", "--format", "line").stdout.replaceAll(/\D/g, "");
  assert.deepEqual((await visit.texts("#sheet text")).sort(), [...candidates].sort());
  await visit.click("[data-ask=solution]");
  const differences = await visit.texts("#details li");
  assert.deepEqual([(await visit.boxes("#sheet svg")).length, (await visit.boxes(YELLOW)).length], [2, 2 * differences.length]);
  assert.ok(differences.length >= 4);
  await visit.checkAccessibility();
  await drag(visit, [0, 0]);
  await visit.press("1");
  assert.match(await visit.text("#words"), /^No solution\. These rules and clues cannot all hold/);
  assert.deepEqual([await visit.texts("#details li"), (await visit.boxes(RED)).length], [["row 1", "r1c1 is 1", "r1c4 is 1"], 2]);
  await visit.checkAccessibility();
  await visit.click("#undo", "[data-ask=heat]");
  assert.ok((await visit.texts("#sheet title")).some((title) => /^2: \d+%$/.test(title)));
  await visit.click("#undo", "[data-ask=grade]");
  const [difficulty, score] = ferz("sudoku", SUDOKU, "--grade").stdout.trim().split(" ");
  assert.equal(await visit.text("#words"), `The grade is ${difficulty}, with a score of ${score}.`);
});

browse("a genre's clue can be typed on the board, and a new puzzle has the grade that was asked for", async (visit) => {
  await visit.open(playground({ puzzle: "kakuro", mode: "play", ask: "count" }));
  await visit.click("[value=clue]");
  await drag(visit, [5, 3]);
  await visit.press(",", "1", "7");
  assert.match((await visit.setting("text")) ?? "", /,17 0 0\n$/);
  assert.match(await visit.text("#words"), /^No solution/);
  assert.ok((await visit.boxes(YELLOW)).length >= 2);
  await visit.pick("#example", "Sudoku");
  await visit.pick("#difficulty", "medium");
  await visit.click("#new");
  assert.match(ferz("sudoku", (await visit.setting("text")) ?? "", "--grade").stdout, /^medium/);
});

browse("a count has the answer and the plan that it has on the command line", async (visit) => {
  for (const [puzzle, kind, input] of [
    ["australia", "csp", file("examples/csp/australia.csp")],
    ["sudoku", "sudoku", "1..4.4...1..4..1"],
    // A count of this size runs on WebAssembly's vectors.
    ["queens", "queens", "13"],
  ]) {
    const { stdout, stderr } = ferz(kind, input, "--count", "-v", "--threads", "1");
    const plan = /\] plan: (.*\n( {4}.*\n)*)/.exec(stderr)?.[1].replaceAll("\n    ", "\n").trim();
    await visit.open(playground({ puzzle, mode: "solve", all: "1", ...(kind === "csp" ? {} : { text: input }) }));
    assert.match((await visit.text("#words")).replaceAll(",", ""), new RegExp(`^There are ${stdout.trim()} solutions`));
    if (kind !== "queens") assert.equal(await visit.page.$eval("#plan", ({ textContent }) => textContent), plan);
  }
});

browse("the best solution comes with the preferences that it breaks", async (visit) => {
  await visit.open(playground({ puzzle: "own", text: "A in 1..2\nprefer 5: A = 1\nprefer 2: A = 2", mode: "solve" }));
  assert.match(await visit.text("#words"), /^Proved optimal: 2\./);
  assert.equal((await visit.texts("#details li")).at(-1), "It breaks “prefer 2: A = 2”, which costs 2.");
});

browse("a question can be stopped and resumed, and keeps what it has found", async (visit) => {
  await visit.page.goto(playground({ text: "30", mode: "solve", all: "1" }));
  await visit.until("#words", /^There are at least 1,000 solutions/);
  await visit.click("#halt");
  assert.deepEqual(await visit.texts("#title, #status, #halt"), ["30 queens", "Stopped, with the answer unfinished.", "Resume"]);
  await visit.page.click("#halt");
  assert.deepEqual(await visit.texts("#status, #halt"), ["Working…", "Stop"]);
  assert.match(await visit.text("#words"), /^There are at least 1,000 solutions/);
});

browse(
  "nothing entered is lost to the menu, a mode, a reload or Back, and the theme stays",
  async (visit) => {
    const { page } = visit;
    const [problem, box] = ["p, q in 1..3\np < q", () => page.$eval("textarea#text", ({ value }) => value)];
    await visit.open(playground({ puzzle: "own" }));
    await visit.write(problem);
    await visit.pick("#example", "Queens");
    await visit.click("#chessboard button:nth-child(2)", "[value=play]");
    await drag(visit, [1, 3]);
    await visit.click("[value=watch]", "#theme");
    await visit.pick("#example", "Type your own");
    assert.equal(await box(), problem);
    await visit.pick("#example", "Queens");
    await visit.click("[value=play]");
    await page.reload();
    await visit.rest();
    assert.deepEqual(
      [await visit.texts("#sheet text"), await page.$eval("html", ({ className }) => className)],
      [["♛", "♛"], "dark"],
    );
    await visit.back();
    await visit.back();
    await visit.until("#title", /^Your problem$/);
    assert.equal(await box(), problem);
    await visit.rest();
    await visit.click("#restore");
    assert.notEqual(await box(), problem);
    await visit.click("#undo");
    assert.equal(await box(), problem);
    await visit.click("#redo");
    assert.notEqual(await box(), problem);
  },
  EVERYWHERE,
);

browse("the link is copied, and what changes is announced under a name", async (visit) => {
  const { page } = visit;
  await visit.open(playground({ puzzle: "sudoku", mode: "play", text: SUDOKU }));
  await page.evaluate(() =>
    Object.assign(navigator.clipboard, { writeText: async (/** @type {string} */ link) => (document.title = link) }),
  );
  await page.focus("#sheet");
  await visit.press("ArrowRight", "ArrowRight", "4");
  await visit.click("#copy", "[data-ask=count]");
  assert.match(await page.title(), /^file:.*marks=1_4/);
  const announced = await visit.texts("[role=status]:not(:empty)");
  assert.deepEqual(announced, ["The link is copied.", "r1c2: 4", "This is the only solution."]);
  /** @type {(node: import("puppeteer-core").SerializedAXNode) => import("puppeteer-core").SerializedAXNode[]} */
  const flat = (node) => [node, ...(node.children ?? []).flatMap(flat)];
  const controls = flat((await page.accessibility.snapshot()) ?? assert.fail()).filter(({ role }) =>
    /button|radio|box|application/.test(role),
  );
  assert.ok(controls.length > 25 && controls.every(({ name }) => name));
  assert.ok(controls.some(({ name, pressed }) => name === "4" && pressed));
});
