// Walks every bundled puzzle of the playground, and checks what the page says against the command line's record.
// Files run in the order of their names, and this is the longest, so it comes first.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { LEFT, RIGHT, browse, ferz, file, playground } from "./driver.js";

/** @import { Visit } from "./driver.js" */

/** The nodes that each strategy is followed for. */
const NODES = 40;
/** @type {Record<string, string[]>} Each example's command. */
const COMMANDS = {
  address: ["masyu", readFileSync(file("examples/puzzles/address.txt"), "utf8").trim()],
  queens: ["queens", "6"],
  zebra: ["zebra"],
  colour: ["colour", file("examples/australia.edges")],
  cryptarithm: ["cryptarithm", "SEND + MORE = MONEY"],
  golomb: ["golomb", "5"],
  langford: ["langford", "4"],
  "magic-square": ["magic-square", "3"],
  "knights-tour": ["knights-tour", "5"],
};
for (const name of readdirSync(file("examples/csp"))) COMMANDS[name.replace(".csp", "")] = ["csp", file(`examples/csp/${name}`)];
for (const kind of readdirSync(file("examples/puzzles")).map((name) => name.replace(".txt", "")))
  COMMANDS[kind === "csp" ? "own" : kind] ??= [kind, file(`examples/puzzles/${kind}.txt`)];

/** @type {(visit: Visit, settings: Record<string, string>) => Promise<void>} Quicker than loading the page afresh. */
async function goTo(visit, settings) {
  await visit.page.evaluate((address) => {
    document.body.setAttribute("aria-busy", "true");
    location.href = address;
  }, playground(settings));
  await visit.rest();
}

browse("every puzzle and strategy shows the counts and the outcome of its trace", async (visit) => {
  await visit.open(playground({}));
  assert.deepEqual(
    await visit.page.$$eval("#example option", (all) => all.map(({ value }) => value).sort()),
    Object.keys(COMMANDS).sort(),
  );
  for (const [puzzle, command] of Object.entries(COMMANDS)) {
    await goTo(visit, { puzzle, value: "min", left: "backtracking", right: "backtracking" });
    for (const name of await visit.texts(`${RIGHT} .strategy option`)) {
      await visit.pick(`${RIGHT} .strategy`, name);
      const flags = await visit.page.$eval(`${RIGHT} .strategy`, (menu) => menu.getAttribute("title")?.split(" ") ?? []);
      const isLocal = flags.includes("local");
      if (await visit.text(`${RIGHT} .notice span`)) {
        assert.ok(isLocal && (await visit.text("#aim")).startsWith("Objective"), `${puzzle}: ${name}`);
        continue;
      }
      const order = flags.includes("--engine") ? [] : ["--value", "min"];
      const arcs = name.endsWith("arc by arc") ? ["--arcs"] : [];
      const lines = ferz(
        "trace",
        ...command,
        ...flags,
        ...order,
        ...arcs,
        "--node-limit",
        `${arcs.length ? 2 : NODES}`,
        "--format",
        "json",
      ).stdout;
      const trace = lines
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
      const step = trace.reduce((sum, { revisions }) => sum + 1 + (revisions?.length ?? 0), -1);
      await visit.page.$eval(
        "input#step",
        (box, value) => Object.assign(box, { value }).dispatchEvent(new Event("change")),
        `${step}`,
      );
      await visit.rest();
      const nodes = trace.filter(({ decision, jumped }) => decision || jumped);
      const [counted, failures, checks, solutions] = await visit.counts(RIGHT);
      assert.deepEqual(
        [counted, failures, checks ?? 0, solutions],
        [
          nodes.length,
          nodes.filter(({ outcome }) => outcome === "failure" || outcome === "conflicted").length,
          trace.reduce((sum, node) => sum + node.checks, 0),
          trace.filter(({ outcome }) => outcome === "solution").length,
        ],
        `${puzzle}: ${name}`,
      );
      const [sentence, { outcome }] = [await visit.text(`${RIGHT} .sentence`), trace.at(-1)];
      assert.deepEqual(
        [/Fails/.test(sentence), /Solution/.test(sentence)],
        [outcome === "failure", outcome === "solution"],
        sentence,
      );
      assert.doesNotMatch(await visit.text(`${RIGHT} :is(.sentence, .details)`), /(?<!row|mark)\[\d+\] (loses|=|!=)/, puzzle);
    }
  }
});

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
