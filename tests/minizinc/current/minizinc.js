#!/usr/bin/env -S node --liftoff --no-wasm-tier-up --no-wasm-dynamic-tiering
// The current MiniZinc compiler as a command. It is the makers' WebAssembly build, which has no files of its own and
// starts no solver, so the folder of each file argument is copied in, and the files of --fzn and --ozn are copied out.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { runInThisContext } from "node:vm";

/** @typedef {{ type: string, code: number, stdout?: string, stderr?: string, outputFiles: Record<string, string | null> }} Reply */

const require = createRequire(import.meta.url);
/** @type {Record<string, string>} */
const files = {};
/** @type {string[]} */
const outputFiles = [];

/** @param {string} folder */
function copyIn(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && entry.name.endsWith("-library")) copyIn(path);
    else if (/\.(mzn|model|dzn|json|msc)$/.test(path)) files[path.slice(1)] = readFileSync(path, "utf8");
  }
}

const args = process.argv.slice(2).map((word, index, words) => {
  const path = resolve(word);
  if (["--fzn", "--ozn"].includes(words[index - 1] ?? "")) outputFiles.push(path.slice(1));
  else if (!existsSync(path) || !statSync(path).isFile()) return word;
  copyIn(dirname(path));
  return `/minizinc${path}`;
});

/** @type {(event: { data: object }) => void} */
let send = () => {};
Object.assign(globalThis, {
  require,
  __dirname: import.meta.dirname,
  __filename: import.meta.filename,
  /** @type {(name: string, listener: typeof send) => void} */
  addEventListener(_, listener) {
    send = listener;
  },
  /** @param {Reply} reply */
  postMessage(reply) {
    // The worker is ready again after the run.
    if (reply.type === "ready") return process.exitCode ?? send({ data: { args, files, outputFiles } });
    process.stdout.write(reply.stdout ?? "");
    process.stderr.write(reply.stderr ?? "");
    for (const [path, text] of Object.entries(reply.outputFiles ?? {})) {
      if (text !== null) writeFileSync(`/${path}`, text);
    }
    process.exitCode = reply.code;
  },
});
runInThisContext(readFileSync(require.resolve("minizinc/minizinc-worker.js"), "utf8"));
send({ data: { wasmURL: require.resolve("minizinc/minizinc.wasm"), dataURL: require.resolve("minizinc/minizinc.data") } });
