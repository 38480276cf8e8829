// Walks every bundled puzzle of the playground, and checks what the page says against the command line's record.
// Files run in the order of their names, and this is the longest, so it comes first.
import assert from "node:assert/strict";
import { RIGHT, browse, ferz, playground } from "./driver.js";
import { COMMANDS, goTo } from "./examples.js";

/** The nodes that each strategy is followed for. */
const NODES = 40;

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
