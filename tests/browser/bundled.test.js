// Every bundled puzzle of the playground opens well, is legible, and can be solved.
import assert from "node:assert/strict";
import { LEFT, browse, ferz, playground } from "./driver.js";
import { COMMANDS, goTo } from "./examples.js";

browse("every puzzle opens on strategies that finish, leaves choices to make, and is solved", async (visit) => {
  const lines = ["1", "3", "5", "7", "9", "10", "2,2", "2,2", "2,2", "2,2"].join("\n");
  const columns = ["1", "2", "7", "8", "5", "6", "5", "8", "7", "2"].join("\n");
  /** @type {Record<string, string>[]} */
  const larger = [
    { puzzle: "golomb", text: "6" },
    { puzzle: "golomb", text: "8" },
    { puzzle: "nonogram", text: `width 10\nheight 10\nrows\n${lines}\ncolumns\n${columns}` },
    { puzzle: "tiling", text: `${"#".repeat(20)}\n`.repeat(3) },
  ];
  await visit.open(playground({}));
  for (const problem of [...Object.keys(COMMANDS).map((puzzle) => ({ puzzle })), ...larger]) {
    await goTo(visit, problem);
    assert.notEqual(await visit.text("#view option:checked"), "Table of values", problem.puzzle);
    await visit.click("#end");
    for (const words of await visit.texts(".conclusion span")) assert.match(words, /^(Solved|Proved optimal)/, problem.puzzle);
    await goTo(visit, { ...problem, mode: "hand" });
    assert.deepEqual(await visit.texts(".conclusion span"), ["", ""], problem.puzzle);
    await goTo(visit, { ...problem, mode: "solve" });
    assert.match(await visit.text("#words"), /^(There are several solutions|This is the only solution|Proved optimal: \d+)\./);
    assert.ok((await visit.text("#rules p")).length > 20 && (await visit.boxes("#sheet svg")).length > 0, problem.puzzle);
  }
});

browse("every puzzle can be read on a phone and at 1280 by 800, with no text over other text", async (visit) => {
  await visit.open(playground({}));
  for (const [width, height] of [
    [390, 844],
    [1280, 800],
  ]) {
    await visit.page.setViewport({ width, height });
    for (const puzzle of Object.keys(COMMANDS)) {
      await goTo(visit, { puzzle, left: "forward-checking", right: "arc-consistency-arc-by-arc", step: "9" });
      const faults = await visit.page.$$eval(`${LEFT} .board svg`, ([svg]) => {
        const scale = (svg instanceof SVGSVGElement && svg.getScreenCTM()?.a) || 0;
        const sizes = [...svg.querySelectorAll("text[font-size]")].map((text) => scale * Number(text.getAttribute("font-size")));
        const parts = [...document.querySelectorAll("header > :not(#told), .pane > *, .counts div, footer > *")];
        const overlaps = parts.filter((part) => !part.matches(".board, .details") && part.scrollHeight > part.clientHeight + 2);
        const isWide = document.documentElement.scrollWidth > innerWidth;
        return [
          Math.min(...sizes) < 7 && `text of ${Math.min(...sizes)}`,
          isWide && "too wide",
          ...overlaps.map(({ className, textContent }) => `${className} ${textContent}`),
        ];
      });
      assert.deepEqual(faults.filter(Boolean), [], `${puzzle} at ${width}`);
    }
  }
});

browse("hints solve every puzzle that has one solution, and the page then says so", async (visit) => {
  await visit.open(playground({}));
  for (const puzzle of [
    "zebra",
    "nonogram",
    "akari",
    "fillomino",
    "hitori",
    "kakuro",
    "masyu",
    "shikaku",
    "slitherlink",
    "yajilin",
  ]) {
    const { steps } = JSON.parse(ferz(...COMMANDS[puzzle], "--steps", "--format", "json").stdout);
    await goTo(visit, { puzzle, mode: "play" });
    for (let hints = 0; !(await visit.text("#words")).startsWith("Solved"); hints++) {
      assert.ok(hints <= 2 * steps.length, puzzle);
      for (const label of ["Hint", "The technique", "The step"]) await visit.clickOn("#hint", label);
      if (hints === 0) assert.deepEqual(await visit.texts("#details li"), steps[0].deductions);
      await visit.clickOn("#hint", "Apply it");
    }
  }
});

browse("the tree labels a decision on a flag with a letter", async (visit) => {
  await visit.page.evaluateOnNewDocument(() => {
    CanvasRenderingContext2D.prototype.fillText = (/** @type {string} */ text) => (document.body.dataset.drawn += ` ${text}`);
  });
  await visit.open(playground({ puzzle: "slitherlink", left: "global-propagation", step: "3" }));
  await visit.page.waitForFunction(() => / F\b/.test(document.body.dataset.drawn ?? ""));
});
