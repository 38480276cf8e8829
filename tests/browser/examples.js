// The bundled puzzles of the playground, and a quick way from one to the next.
import { readFileSync, readdirSync } from "node:fs";
import { file, playground } from "./driver.js";

/** @import { Visit } from "./driver.js" */

/** @type {Record<string, string[]>} Each example's command. */
export const COMMANDS = {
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
export async function goTo(visit, settings) {
  await visit.page.evaluate((address) => {
    document.body.setAttribute("aria-busy", "true");
    location.href = address;
  }, playground(settings));
  await visit.rest();
}
