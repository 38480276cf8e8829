// Keeps the form, the address and what is on show in step.
import { follow, remember, setting } from "../../../src/study/page/address.js";
import { player } from "../../../src/study/page/controls.js";
import { add, find, write } from "../../../src/study/page/dom.js";
import { Desk } from "./desk.js";
import { showFault, typed } from "./editor.js";
import { Engine, Refusal } from "./engine.js";
import { draftOf, enter, travel } from "./memory.js";
import { resized, showChessboard } from "./queens.js";
import { chooseByHand, watch } from "./searching.js";

/** @import { Changes } from "../../../src/study/page/address.js" */
/** @import { Example } from "./editor.js" */
/** @import { Input, Reading } from "./engine.js" */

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
const MODES = ["watch", "hand", "play", "solve"];
/** What was entered for one text does not fit the next. */
const UNPLAYED = { marks: null, choices: null };

/** Reads the problem, and draws it for a player. */
const reader = new Engine();
/** @type {{ examples: Example[], valueOrders: [string[], string][] }} Each order has its names, and its meaning. */
const { examples, valueOrders } = JSON.parse(await reader.ask({ call: "menus" }));
const menu = find("#example", HTMLSelectElement);
const sizeBox = find("#size", HTMLInputElement);
const whichBox = find("#which", HTMLInputElement);
const allBox = find("#all", HTMLInputElement);
const valueMenu = find("#values", HTMLSelectElement);
valueMenu.append(...valueOrders.map(([[name], meaning]) => new Option(meaning, name)));
for (const group of new Set(examples.map(({ group }) => group))) {
  const options = examples.filter((example) => example.group === group).map(({ name, id }) => new Option(name, id));
  Object.assign(add(menu, "optgroup"), { label: group }).append(...options);
}
const desk = new Desk(reader, (changes, isSameChange) => alter({ which: null, ...UNPLAYED, ...changes }, { isSameChange }));

/** @type {(kind: string) => Example} */
const exampleOf = (kind) => examples.find((example) => example.kind === kind) ?? examples[0];
/** @type {(kind: string) => boolean} */
const hasOwnText = (kind) => !SIZED.has(kind) && kind !== "zebra";

/** What the address asks for. */
function wanted() {
  const example = examples.find(({ id }) => id === setting("puzzle")) ?? exampleOf("queens");
  const mode = MODES.find((own) => own === setting("mode")) ?? MODES[0];
  const value = valueOrders.map(([names]) => names).find((names) => names.includes(setting("value") ?? ""))?.[0] ?? example.value;
  const which = /^\d{1,9}$/.test(setting("which") ?? "") ? Number(setting("which")) : 1;
  const text = setting("text") ?? example.text;
  return { example, mode, input: { kind: example.kind, text, which, isPasted: false, wantsAll: setting("all") === "1", value } };
}

function fillForm() {
  const { example, mode, input } = wanted();
  const { kind, text, which, wantsAll, value } = input;
  const sized = SIZED.get(kind);
  [menu.value, allBox.checked, document.body.dataset.mode] = [example.id, wantsAll, mode];
  find(`[name=mode][value=${mode}]`, HTMLInputElement).checked = true;
  [valueMenu.value, whichBox.value] = [value, String(which)];
  find("#sized", HTMLElement).hidden = !sized;
  find("#editor", HTMLElement).classList.toggle("spare", !hasOwnText(kind));
  find("#syntax", HTMLElement).hidden = kind !== "csp";
  find("#restore", HTMLButtonElement).disabled = text === example.text;
  write(find("#sized span", HTMLElement), sized ?? "");
  if (sized && sizeBox.value !== text.split(" ")[0]) sizeBox.value = text.split(" ")[0];
  if (typed.value !== (hasOwnText(kind) ? text : "")) typed.value = hasOwnText(kind) ? text : "";
  showChessboard(kind === "queens" && mode !== "play" ? text : "", (placed) => alter({ text: placed, ...UNPLAYED }));
  showFault(null);
}

/**
 * @param {string} title
 * @param {Reading | null} reading Null if the problem has been refused.
 */
function showHeading(title, reading) {
  write(find("#title", HTMLElement), title);
  document.title = `${title} · Ferz playground`;
  write(find("#aim", HTMLElement), reading ? "" : "This cannot be shown");
  find("#rules", HTMLElement).hidden = !reading;
  write(find("#rules p", HTMLElement), [reading?.rules, reading?.remark && `Note: ${reading.remark}.`].filter(Boolean).join(" "));
  const list = find("#rules ol", HTMLElement);
  list.replaceChildren();
  reading?.clues.forEach((clue) => add(list, "li", clue));
  allBox.disabled = Boolean(reading?.hasObjective);
  if (!reading) return;
  find("#several", HTMLElement).hidden = reading.puzzles === 1;
  write(find("#several span", HTMLElement), `of ${reading.puzzles.toLocaleString("en")}`);
  whichBox.max = String(reading.puzzles);
}

/** @param {string[]} kinds Those that the text can be read as instead. */
function offerKinds(kinds) {
  const offers = find("#kinds", HTMLElement);
  offers.replaceChildren();
  for (const { id, name, kind } of kinds.map(exampleOf)) {
    add(offers, "button", kind === "csp" ? "Typed problem" : name).onclick = () =>
      alter({ puzzle: id, text: wanted().input.text });
  }
}

/**
 * Reads the box, and moves the menu to the kind of puzzle that it turns out to hold.
 * @param {boolean} isPasted
 * @returns {Promise<Reading>}
 */
async function readBox(isPasted) {
  const { input } = wanted();
  /** @type {(kind: string) => void} */
  const settle = (kind) => {
    enter({ puzzle: exampleOf(kind).id, text: input.text, value: null }, true);
    fillForm();
  };
  try {
    /** @type {Reading} */
    const reading = JSON.parse(await reader.ask({ call: "read", input: { ...input, isPasted } }));
    if (reading.kind !== input.kind && setting("text") !== null) settle(reading.kind);
    return reading;
  } catch (error) {
    if (error instanceof Refusal && isPasted && error.line === null && error.kinds.length > 0) settle("any");
    throw error;
  }
}

/** @param {boolean} isPasted */
async function run(isPasted = false) {
  const { mode } = wanted();
  const isAtDesk = mode === "play" || mode === "solve";
  document.body.setAttribute("aria-busy", "true");
  fillForm();
  offerKinds([]);
  reader.interrupt();
  player.unload();
  desk.close(!isAtDesk);
  try {
    const reading = await readBox(isPasted);
    const { example, input } = wanted();
    const title = example.kind === "csp" && example.id !== "own" && input.text === example.text ? example.name : reading.title;
    showHeading(title, reading);
    if (isAtDesk) await desk.open(input, reading);
    else await search(input, title, mode === "hand");
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    if (!(error instanceof Refusal)) throw error;
    desk.close(true);
    showHeading(wanted().example.name, null);
    showFault(error);
    offerKinds(error.kinds);
    find("#setup", HTMLDetailsElement).open = true;
  }
  document.body.setAttribute("aria-busy", "false");
}

/**
 * @param {Input} input
 * @param {string} title
 * @param {boolean} isByHand
 */
async function search(input, title, isByHand) {
  const problem = { ...JSON.parse(await reader.ask({ call: "describe", input })), title };
  const opening = JSON.parse(await reader.ask({ call: "opening", input, isByHand }));
  if (isByHand) chooseByHand(input, { problem, opening });
  else watch(input, { problem, opening, explain: () => switchMode("solve") });
}

let typing = 0;

/**
 * Changes the problem, or how it is searched, and starts again from the first step. Strategies that a person has chosen
 * stay, and the others give way to those that suit the new problem.
 * @param {Changes} changes
 * @param {{ isTyped?: boolean, isPasted?: boolean, isSameChange?: boolean }} how
 */
async function alter(changes, { isTyped = false, isPasted = false, isSameChange = false } = {}) {
  const isNewProblem = "text" in changes || "which" in changes;
  /** @type {Changes} */
  const strategies = isNewProblem && player.panes.length > 0 && !player.hasOwnPair ? { left: null, right: null } : {};
  player.unload();
  reader.interrupt();
  desk.close("puzzle" in changes || isTyped);
  enter({ step: null, ...strategies, ...changes }, isSameChange || (isTyped && typing !== 0));
  clearTimeout(typing);
  typing = 0;
  if (!isTyped) return run(isPasted);
  document.body.setAttribute("aria-busy", "true");
  showFault(null);
  typing = window.setTimeout(() => {
    typing = 0;
    run();
  }, TYPING_PAUSE);
}

/** @type {Record<string, Changes>} The strategies and the steps that each mode was left with. */
const leftAt = {};

/** @param {string} mode */
function switchMode(mode) {
  const { mode: before, input } = wanted();
  /** @type {(mode: string) => string} */
  const key = (mode) => JSON.stringify([mode, input]);
  leftAt[key(before)] = { left: setting("left"), right: setting("right"), step: before === "hand" ? null : setting("step") };
  player.unload();
  remember({ mode, left: null, right: null, step: null, ...leftAt[key(mode)] }, true);
  run();
}

/** @param {"undo" | "redo"} way */
function undo(way) {
  const changed = travel(way);
  if (changed.length > 0) alter({ ask: changed.includes("marks") ? null : setting("ask") });
}

/** @param {string} text It replaces all that is in the box. */
function paste(text) {
  const { example } = wanted();

  const puzzle = !hasOwnText(example.kind) ? exampleOf("any").id : example.id;
  alter({ puzzle, text, which: null, view: null, ...UNPLAYED }, { isPasted: true });
}

menu.onchange = () => alter({ ...draftOf(menu.value), view: null, value: null, ask: null });
let replacesAll = false;
typed.onpaste = () => (replacesAll = typed.selectionEnd - typed.selectionStart >= typed.value.trim().length);
typed.oninput = () => {
  const { example } = wanted();
  if (replacesAll) paste(typed.value);
  else
    alter(
      { puzzle: hasOwnText(example.kind) ? example.id : exampleOf("any").id, text: typed.value, ...UNPLAYED },
      { isTyped: true },
    );
  replacesAll = false;
};
addEventListener("paste", (event) => {
  const text = event instanceof ClipboardEvent && event.clipboardData?.getData("text");
  if (text && !(event.target instanceof Element && event.target.matches("input, textarea"))) paste(text);
});
sizeBox.oninput = () => alter({ text: resized(wanted().input.text, sizeBox.value), ...UNPLAYED }, { isTyped: true });
whichBox.onchange = () => alter({ which: whichBox.value, ...UNPLAYED });
valueMenu.onchange = () => alter({ value: valueMenu.value });
allBox.onchange = () => alter({ all: allBox.checked ? "1" : null });
find("#modes", HTMLElement).onchange = () => switchMode(find("[name=mode]:checked", HTMLInputElement).value);
find("#restore", HTMLElement).onclick = () => alter({ text: null, which: null, ...UNPLAYED });
find("#undo", HTMLElement).onclick = () => undo("undo");
find("#redo", HTMLElement).onclick = () => undo("redo");
addEventListener("keydown", (event) => {
  const isInBox = event.target instanceof Element && event.target.matches("textarea, [type=number], [type=text]");
  const key = event.key.toLowerCase();
  if (isInBox || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  undo(key === "y" || event.shiftKey ? "redo" : "undo");
});
addEventListener("pageshow", ({ persisted }) => persisted && setTimeout(fillForm));
follow(() => run());
