// What `timed.rs` does, by the playground's own engine. Usage: node timed.mjs PLAYGROUND.html QUESTION KIND < PUZZLE
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";

/** The puzzles that are generated, as in `table.py`. */
const PUZZLES = 10;
/** @type {Record<string, [string, boolean]>} The page's button for each question, and whether its first news is the answer. */
const ASKS = {
  one: ["solution", true],
  unique: ["count", true],
  count: ["count", false],
  tally: ["heat", true],
  best: ["solution", false],
  explain: ["solution", false],
  hint: ["step", true],
  generate: ["new", true],
};

const [page, question, kind] = process.argv.slice(2);
const [html, text] = [readFileSync(page, "utf8"), readFileSync(0, "utf8")];
const blob = (/** @type {string} */ name) =>
  inflateRawSync(Buffer.from(html.match(`<script type="text/plain" class="${name}">([^<]*)`)?.[1] ?? "", "base64"));
const glue = new Function(`let onmessage; ${blob("worker")}; return wasm_bindgen;`)();
glue.initSync({ module: blob("wasm") });

const [ask, isFirstEnough] = ASKS[question];
const start = performance.now();
const session = new glue.Session(JSON.stringify({ kind, text, which: 1, isPasted: false, wantsAll: false, value: "auto" }));
let news;
for (let seed = 0; seed < (question === "generate" ? PUZZLES : 1); seed++) {
  session.ask(JSON.stringify({ ask, marks: "", wantsAll: false, difficulty: "", seed }));
  do news = JSON.parse(session.news());
  while (!news.isDone && !isFirstEnough);
}
console.error(`seconds: ${((performance.now() - start) / 1000).toFixed(6)}`);
console.log(news.words);
