// Drives the pages of `ferz explore`.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { LEFT, RIGHT, browse, compared, explored, ferz, scratch } from "./driver.js";

const SUDOKU = "12.4.6.8.4.6.8.1.3.8.1.3.5.2.4.6.8.1.6.8.1.3.8.1.3.5.7.4.6.8.1.6.8.1.3.5.1.3.5.7.";
const QUEENS = ["queens", "6", "--all"];
// Its proof may outlast the default time limit on a busy machine.
const GOLOMB = ["golomb", "4", "--time-limit", "60"];
const AUSTRALIA = ["csp", resolve("../../examples/csp/australia.csp")];

for (const model of [QUEENS, ["queens", "7"], GOLOMB, ["langford", "4", "--all", "--up-to-symmetry"]]) {
  browse(`${model.join(" ")}: each strategy ends on the counts of compare`, async (visit) => {
    await visit.open(explored(...model));
    const rows = compared(...model);
    assert.ok(rows.length >= 9);
    for (const [name, counts] of rows) {
      await visit.pick(`${LEFT} .strategy`, name);
      await visit.click("#end");
      assert.deepEqual(await visit.counts(LEFT), counts, name);
      assert.deepEqual([await visit.text(`${LEFT} .status`), await visit.text(`${LEFT} .notice span`)], ["Finished", ""]);
    }
  });
}

for (const model of [QUEENS, ["sudoku", SUDOKU], [...AUSTRALIA, "--arcs"]]) {
  browse(
    `${model[0]}: a step looks the same stepped to, stepped back to and linked to`,
    async (visit) => {
      await visit.open(explored(...model));
      const look = () =>
        visit.page.$$eval(".pane", (panes) =>
          panes.flatMap((pane) =>
            [...pane.querySelectorAll(".said *, .counts b, .details li, svg :not(g, text:empty)")]
              .map((part) =>
                [
                  part.textContent,
                  part.parentElement?.getAttribute("class") || "",
                  ...["class", "x", "y", "d"].map((name) => part.getAttribute(name)),
                ].join(),
              )
              .sort(),
          ),
        );
      const seen = [await look()];
      for (let step = 1; step <= 22; step++) {
        await visit.press("ArrowRight");
        seen.push(await look());
        assert.notDeepEqual(seen[step], seen[step - 1]);
      }
      for (let step = 21; step >= 0; step--) {
        await visit.press("ArrowLeft");
        assert.deepEqual(await look(), seen[step]);
      }
      await visit.open(`${explored(...model)}#step=20`);
      assert.deepEqual(await look(), seen[20]);
      await visit.checkAccessibility();
    },
    model === QUEENS ? ["Chromium", "Firefox"] : ["Chromium"],
  );
}

browse("the board marks a clash and the queen to blame, and has labels", async (visit) => {
  await visit.open(explored(...QUEENS));
  await visit.click("#back", "#forward", "#forward", "#forward", "#back");
  assert.equal(await visit.text(`${LEFT} .sentence`), "Try row[1] = 0. Fails (columns, with row[0]).");
  assert.equal((await visit.texts(`${LEFT} .outlines .blamed[data-variable="0"], ${LEFT} .outlines .clash`)).length, 2);
  assert.equal((await visit.texts(`${LEFT} .board text`)).join(""), "012345012345♛♛");
  assert.match(await visit.text(`${RIGHT} .sentence`), /^Try row\[1\] = 2\. This removes \d+ values/);
});

browse("each side goes through the solutions, and stays put when the other changes", async (visit) => {
  await visit.open(explored(...QUEENS));
  const solutions = ferz(...QUEENS, "--format", "line")
    .stdout.trim()
    .split("\n");
  for (const solution of solutions) {
    await visit.press("n");
    assert.deepEqual([await visit.taken(LEFT), await visit.taken(RIGHT)], [solution, solution]);
  }
  await visit.press("p");
  const before = await visit.counts(RIGHT);
  await visit.pick(`${LEFT} .strategy`, "Backjumping");
  assert.deepEqual([await visit.counts(RIGHT), await visit.taken(RIGHT)], [before, solutions[2]]);
  await visit.press("End");
  assert.equal(await visit.text(`${LEFT} .conclusion span`), "There are exactly 4 solutions.");
});

browse("a reload, a shared link and Back all restore the strategies and the step", async (visit) => {
  const { page } = visit;
  await visit.open(explored(...QUEENS));
  await visit.pick(`${LEFT} .strategy`, "Arc consistency");
  await visit.pick("#view", "Table of values");
  await visit.click("#solution");
  await page.waitForFunction(() => /left=arc-consistency.*step=[1-9]/.test(location.hash) && location.hash.includes("table"));
  const look = async () => [await visit.texts("option:checked, .sentence"), await visit.counts(LEFT), await visit.counts(RIGHT)];
  const [before, address] = [await look(), await page.evaluate(() => location.href)];
  await visit.open(`${explored(...QUEENS)}#left=<b>&step=-1,1e99&view=__proto__`);
  assert.deepEqual(await visit.counts(LEFT), [0, 0, 0, 0]);
  await visit.open(address);
  assert.deepEqual(await look(), before);
  await page.goto(explored("queens", "4"));
  await visit.back();
  await visit.until("#title", /Queens 6/);
  assert.deepEqual(await look(), before);
});

browse("Space plays and pauses, and playing stops at the end", async (visit) => {
  await visit.open(explored(...QUEENS));
  await visit.page.keyboard.press(" ");
  await visit.until(`${LEFT} .nodes b`, /^([3-9]|\d\d+)$/);
  await visit.press(" ");
  await visit.pick("#speed", "20,000 / s");
  await visit.click("#play");
  assert.deepEqual(await visit.texts(".status"), ["Finished", "Finished"]);
});

browse("the keyboard reaches the reasons on a board, and walks the tree", async (visit) => {
  await visit.open(`${explored(...QUEENS)}#step=1`);
  await visit.page.focus(`${RIGHT} .strategy`);
  await visit.press("Tab", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown");
  assert.equal(await visit.text(`${RIGHT} .why li`), "row[3] = 0: row[3] loses {0} (columns, with row[0]) at “try row[0] = 0”");
  await visit.press("ArrowRight");
  assert.equal(await visit.text(`${RIGHT} .why li`), "row[3] = 1: still possible");
  await visit.page.focus(`${RIGHT} canvas`);
  await visit.press("ArrowRight", "ArrowDown");
  assert.match(await visit.text(`${RIGHT} .sentence`), /^Try row\[1\] = 3/);
  assert.equal((await visit.counts(LEFT))[0], 1);
});

browse("a click on a node shows it, and the tree zooms", async (visit) => {
  await visit.open(explored("queens", "4"));
  // The first solution ends the search, so it is the tree's lowest and last leaf.
  const { x, y, width, height } = (await (await visit.page.$(`${LEFT} canvas`))?.boundingBox()) ?? assert.fail();
  await visit.page.mouse.click(x + width - 18, y + height - 18);
  assert.deepEqual([(await visit.counts(LEFT))[0], await visit.taken(LEFT)], [26, "1 3 0 2"]);
  await visit.open(explored(...QUEENS));
  const picture = () => visit.page.$eval("canvas", (canvas) => canvas.toDataURL());
  const whole = await picture();
  await visit.press("+");
  assert.ok((await picture()) !== whole);
});

browse("a Sudoku counts from 1 throughout, and has candidates that can be read and enlarged", async (visit) => {
  await visit.open(`${explored("sudoku", SUDOKU)}#step=1`);
  const candidate = `${RIGHT} .marks .open[data-variable="2"]`;
  await visit.page.hover(candidate);
  assert.ok(
    (await visit.texts(`${RIGHT} .why li`)).includes("cell r1c3 loses {1} (row 1, with cell r1c1) at “try cell r1c1 = 1”"),
  );
  const size = () =>
    visit.page.$eval(`${RIGHT} text.open`, (mark) =>
      mark instanceof SVGTextElement ? Number(mark.getAttribute("font-size")) * (mark.getScreenCTM()?.a ?? 0) : 0,
    );
  assert.ok((await size()) >= 13, `${await size()}`);
  await visit.click("#larger");
  assert.ok((await size()) >= 20);
  await visit.click("#solution");
  assert.equal((await visit.texts(`${RIGHT} text[font-weight=bold]`)).join(""), SUDOKU.replaceAll(".", ""));
  assert.equal((await visit.texts(`${RIGHT} text[font-weight=normal]`)).length, SUDOKU.split(".").length - 1);
});

browse("AC-3 shows its queue, and the arcs that remove nothing", async (visit) => {
  await visit.open(explored(...AUSTRALIA, "--arcs"));
  const root = JSON.parse(ferz("trace", ...AUSTRALIA, "--arcs", "--format", "json").stdout.split("\n")[0]);
  const queue = root.queue.map((/** @type {string[]} */ arc) => arc.join(" -> "));
  assert.deepEqual(await visit.texts(`${RIGHT} .queue li`), queue);
  await visit.press("ArrowRight");
  assert.equal(await visit.text(`${RIGHT} .sentence`), `Revise ${queue[0]}: removes nothing.`);
  assert.deepEqual(await visit.texts(`${RIGHT} .queue li`), queue.slice(1));
  await visit.open(`${explored(...AUSTRALIA, "--arcs")}#step=20`);
  assert.equal(await visit.text(`${RIGHT} .sentence`), "Revise NT -> WA. This removes 1 value from NT.");
  assert.deepEqual(await visit.texts(`${RIGHT} .losses li`), ["NT loses {red} (WA != NT, with WA)"]);
  assert.deepEqual(await visit.texts(`${RIGHT} .queue .new`), ["SA -> NT", "Q -> NT"]);
});

browse("clause learning shows each nogood and its jump, and min-conflicts its moves", async (visit) => {
  await visit.open(`${explored("queens", "4", "--engine", "learning")}#step=2`);
  assert.match(await visit.text(`${RIGHT} .sentence`), /\. Learn the nogood \{row\[1\] = 2, .*\}\.$/);
  await visit.press("ArrowRight");
  assert.match(await visit.text(`${RIGHT} .sentence`), /^Jump back to row\[0\] = 0\. Apply the nogood/);
  assert.equal((await visit.texts(`${RIGHT} .nogoods li`))[0], "{row[0] = 0}");
  await visit.open(`${explored("queens", "8", "--engine", "local")}#step=9`);
  assert.equal(await visit.text(`${RIGHT} .sentence`), "Move row[7] from 5 to 7, swapping with row[5]: 1 conflict.");
  await visit.press("End");
  assert.equal(await visit.taken(RIGHT), ferz("queens", "8", "--engine", "local", "--format", "line").stdout.trim());
});

browse("the page says what a trace says, with the bound that each nogood depends on", async (visit) => {
  writeFileSync(join(scratch, "best.csp"), "A, B, C in 1..4\nall_different(A, B, C)\nmaximise A + B + C");
  const model = ["csp", join(scratch, "best.csp"), "--engine", "learning"];
  await visit.open(explored(...model));
  /** @type {[string[], string[]]} */
  const [shown, nogoods] = [[], []];
  for (let isOver = false; !isOver; await visit.press("ArrowRight")) {
    const sentence = (await visit.text(`${RIGHT} .sentence`)).replace(/\. This removes .*|\.$/, "");
    shown.push(...sentence.split(/[.:] /), ...(await visit.texts(`${RIGHT} .losses li`)));
    nogoods.push(...(await visit.texts(`${RIGHT} .nogoods li`)));
    isOver = (await visit.text(`${RIGHT} .status`)) === "Finished";
  }
  assert.deepEqual(shown.splice(-2), ["The search is over", "Here is its best solution again"]);
  const traced = ferz("trace", ...model)
    .stdout.trim()
    .split(/\n *|: /);
  const sorted = (/** @type {string[]} */ phrases) => phrases.map((phrase) => phrase.toLowerCase()).sort();
  assert.deepEqual(sorted(shown), sorted(traced));
  assert.ok(nogoods.includes("{A = 1, A + B + C > 8}"));
});

browse("a search ends in words", async (visit) => {
  for (const [model, words] of /** @type {const} */ ([
    [["zebra"], /^Solved\. The Japanese owns the zebra/],
    [["queens", "3"], /^No solution/],
    [
      ["queens", "3", "--engine", "local", "--node-limit", "50"],
      /^A limit stops the search after 50 nodes\. Whether there is a solution is unknown/,
    ],
    [GOLOMB, /^Proved optimal: 6\. .* The marks are at 0, 1, 4, 6\.$/],
  ])) {
    await visit.open(explored(...model));
    await visit.press("End");
    assert.match(await visit.text(`${RIGHT} .conclusion span`), words);
  }
  assert.deepEqual([await visit.text("#aim"), await visit.text(`${RIGHT} .best b`)], ["Objective: minimise mark[3]", "6"]);
  assert.equal((await visit.texts(`${RIGHT} text[font-weight=normal]`)).sort().join(), "0,1,2,3,4,5,6");
  await visit.press("p");
  assert.match(await visit.text(`${RIGHT} .sentence`), /Solution\. From now on, mark\[3\] < 6\.$/);
});

browse("a long search says where its recording stops, and still shows its end", async (visit) => {
  await visit.open(explored("queens", "10", "--all", "--time-limit", "60"));
  await visit.press("End");
  assert.match(
    await visit.text(`${LEFT} .notice span`),
    /^The recording stops after [\d,]+ of 348,150 nodes\. It then skips to the end\.$/,
  );
  assert.deepEqual(await visit.counts(LEFT), [348_150, 312_612, 1_297_558, 724]);
  assert.equal(await visit.taken(LEFT), "9 7 4 2 0 5 1 8 6 3");
});

browse("the sentence and both boards are in view on small screens", async (visit) => {
  for (const [width, height] of [
    [1024, 768],
    [844, 390],
    [390, 844],
    // The narrowest phone, and the scroll bar that a phone would not have.
    [320 + 16, 640],
  ]) {
    await visit.page.setViewport({ width, height });
    await visit.open(`${explored(...QUEENS)}#step=45,3`);
    const [{ top: footer }] = await visit.boxes("footer");
    for (const { top, bottom, width } of await visit.boxes(".sentence, .board"))
      assert.ok(top >= 0 && bottom <= footer && width > 100, `${height}: ${top} to ${bottom}`);
    assert.ok(await visit.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
  await visit.checkAccessibility();
});

browse("markup in a name stays text", async (visit) => {
  const [name, value] = ["<img src=x onerror=alert(1)>", "</text></script><b>&amp;"];
  writeFileSync(join(scratch, "<i>.csp"), `"${name}", B in {"${value}", c}\n"${name}" != B`);
  await visit.open(`${explored("csp", join(scratch, "<i>.csp"))}#step=1`);
  assert.equal(await visit.text("#title"), "Csp <i>");
  assert.ok((await visit.text(`${LEFT} .sentence`)).includes(`${name} = ${value}`));
  assert.ok((await visit.texts(`${LEFT} .board text`)).includes(name));
  assert.deepEqual(await visit.texts("img, h1 i, .said b"), []);
});

browse("a click keeps its selection as the pointer moves on, and the step can be typed", async (visit) => {
  await visit.open(`${explored("sudoku", SUDOKU)}#step=1`);
  const [first, second] = [2, 4].map((variable) => `${RIGHT} .marks .open[data-variable="${variable}"]`);
  await visit.click(first);
  await visit.page.hover(second);
  assert.match(await visit.text(`${RIGHT} .why li`), /^cell r1c3 may be/);
  await visit.click(first);
  await visit.page.hover(second);
  assert.match(await visit.text(`${RIGHT} .why li`), /^cell r1c5 may be/);
  await visit.page.$eval("input#step", (box) => Object.assign(box, { value: "7" }).dispatchEvent(new Event("change")));
  await visit.click("#forward");
  assert.deepEqual([(await visit.counts(LEFT))[0], await visit.page.$eval("input#step", ({ value }) => value)], [8, "8"]);
});

browse("the checks grow arc by arc", async (visit) => {
  await visit.open(explored(...AUSTRALIA, "--arcs"));
  const root = JSON.parse(ferz("trace", ...AUSTRALIA, "--arcs", "--format", "json").stdout.split("\n")[0]);
  for (let arc = 0; arc <= root.revisions.length; arc++) {
    // Two colours find a partner at the first try, and the third at the second.
    assert.equal((await visit.counts(RIGHT))[2], 4 * arc);
    await visit.press("ArrowRight");
  }
  assert.equal(root.checks, 4 * root.revisions.length);
});

browse("min-conflicts counts the rules that are broken now, over a chart that says what it is", async (visit) => {
  await visit.open(`${explored("queens", "8", "--engine", "local")}#step=8`);
  assert.deepEqual(await visit.texts(`${RIGHT} .best :is(dt, b), ${RIGHT} h2`), [
    "Broken now",
    "2",
    "Broken rules after each move",
  ]);
  await visit.press("End");
  assert.deepEqual(await visit.texts(`${RIGHT} :is(.best b, .failures dt, .failures small)`), ["Clashed", "", "0"]);
});

browse("a node that a limit has cut off is not shown as consistent", async (visit) => {
  writeFileSync(join(scratch, "creep.csp"), "x, y in 1..2000\nx < y\ny < x");
  await visit.open(explored("csp", join(scratch, "creep.csp"), "--propagation", "arc", "--time-limit", "0.05"));
  await visit.press("End");
  assert.match(await visit.text(`${RIGHT} .sentence`), /^Start\. Cut off by a limit/);
});
