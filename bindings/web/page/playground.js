// Keeps the form, the address and what is on show in step.
import { follow, remember, setting } from "../../../src/study/page/address.js";
import { player } from "../../../src/study/page/controls.js";
import { add, find, write } from "../../../src/study/page/dom.js";
import { showFault, typed } from "./editor.js";
import { Engine, Refusal } from "./engine.js";
import { chooseByHand, justSolve, watch } from "./modes.js";
import { showChessboard } from "./queens.js";

/** @import { Problem } from "../../../src/study/page/data.js" */
/** @import { Example } from "./editor.js" */

/** Typing is taken to have paused after this many milliseconds. */
const TYPING_PAUSE = 400;
/** The kinds whose text begins with one number, and what that is. */
const SIZED = new Map([
  ["queens", "Queens"],
  ["golomb", "Marks"],
  ["langford", "Largest number"],
  ["magic-square", "Rows"],
  ["knights-tour", "Rows"],
]);
const MODES = ["watch", "hand", "solve"];

/** Reads the problem, and in the last mode solves it. */
const reader = new Engine();
/** @type {{ examples: Example[], valueOrders: [string[], string][] }} Each order has its names, and its meaning. */
const { examples, valueOrders } = JSON.parse(await reader.ask({ call: "menus" }));
const menu = find("#example", HTMLSelectElement);
const sizeBox = find("#size", HTMLInputElement);
const allBox = find("#all", HTMLInputElement);
const valueMenu = find("#values", HTMLSelectElement);
valueMenu.append(...valueOrders.map(([[name], meaning]) => new Option(meaning, name)));
for (const group of new Set(examples.map(({ group }) => group))) {
  const options = examples.filter((example) => example.group === group).map(({ name, id }) => new Option(name, id));
  Object.assign(add(menu, "optgroup"), { label: group }).append(...options);
}

/** What the address asks for. */
function wanted() {
  const example = examples.find(({ id }) => id === (setting("puzzle") ?? "queens")) ?? examples[0];
  const mode = MODES.find((own) => own === setting("mode")) ?? MODES[0];
  const value = valueOrders.map(([names]) => names).find((names) => names.includes(setting("value") ?? ""))?.[0] ?? example.value;
  const input = { kind: example.kind, text: setting("text") ?? example.text, wantsAll: setting("all") === "1", value };
  return { example, mode, input };
}

function fillForm() {
  const { example, mode, input } = wanted();
  const { kind, text, wantsAll, value } = input;
  const sized = SIZED.get(kind);
  [menu.value, allBox.checked, document.body.dataset.mode] = [example.id, wantsAll, mode];
  find(`[name=mode][value=${mode}]`, HTMLInputElement).checked = true;
  valueMenu.value = value;
  find("#sized", HTMLElement).hidden = !sized;
  find("#editor", HTMLElement).hidden = Boolean(sized) || kind === "zebra";
  find("#syntax", HTMLElement).hidden = kind !== "csp";
  write(find("#sized span", HTMLElement), sized ?? "");
  if (sized && sizeBox.value !== text.split(" ")[0]) sizeBox.value = text.split(" ")[0];
  if (!sized && typed.value !== text) typed.value = text;
  showChessboard(kind === "queens" ? text : "", (placed) => alter({ text: placed }));
}

let runs = 0;

async function run() {
  const [{ example, mode, input }, own] = [wanted(), ++runs];
  /** @type {(title: string) => string} */
  const titled = (title) =>
    example.kind === "csp" && example.id !== "own" && input.text === example.text ? example.name : title;
  fillForm();
  reader.halt();
  player.unload();
  showFault(null);
  try {
    if (mode === "solve") return await justSolve(input, reader, titled);
    /** @type {Problem} */
    const problem = JSON.parse(await reader.ask({ call: "describe", input }));
    reader.halt();
    allBox.disabled = Boolean(problem.objective);
    (mode === "hand" ? chooseByHand : watch)(input, { ...problem, title: titled(problem.title) });
  } catch (error) {
    if (own !== runs) return;
    if (error instanceof Refusal) showFault(error);
    write(find("#status", HTMLElement), error instanceof Refusal ? "" : "Stopped.");
  }
}

let typing = 0;

/**
 * Changes the problem, or what is done with it, and starts again from the first step.
 * @param {Record<string, string | null>} changes
 * @param {number} delay
 */
function alter(changes, delay = 0) {
  const isSameProblem = !("text" in changes);
  remember({ step: null, ...(isSameProblem ? {} : { choices: null }), ...changes });
  player.unload();
  allBox.disabled = false;
  clearTimeout(typing);
  typing = window.setTimeout(run, delay);
}

menu.onchange = () => alter({ puzzle: menu.value, text: null, view: null, value: null });
typed.oninput = () => alter({ text: typed.value }, TYPING_PAUSE);
sizeBox.oninput = () => alter({ text: sizeBox.value }, TYPING_PAUSE);
valueMenu.onchange = () => alter({ value: valueMenu.value });
allBox.onchange = () => alter({ all: allBox.checked ? "1" : null });
find("#modes", HTMLElement).onchange = () =>
  alter({ mode: find("[name=mode]:checked", HTMLInputElement).value, left: null, right: null });
const stopSolving = () => wanted().mode === "solve" && reader.halt();
find("#halt", HTMLElement).onclick = stopSolving;
addEventListener("keydown", ({ key }) => key === "Escape" && stopSolving());
addEventListener("pageshow", () => setTimeout(fillForm));
follow(run);
