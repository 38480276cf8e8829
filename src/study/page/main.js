// Builds the page, and connects its buttons and keys.
import { problem, runs } from "./data.js";
import { find, write } from "./dom.js";
import { Pane } from "./pane.js";
import { Player } from "./player.js";
import { ZOOM_STEP } from "./tree.js";

const player = new Player();

/** @type {(move: () => void) => () => void} Moving by hand pauses the playing. */
const byHand = (move) => () => {
  player.pause();
  move();
};
/** @type {(factor: number) => () => void} */
const zoomAll = (factor) => () => player.panes.forEach(({ tree }) => tree.zoom(factor));

/** @type {{ button?: string, keys: string[], act: () => void }[]} */
const commands = [
  { button: "#play", keys: [" "], act: () => (player.frame ? player.pause() : player.play()) },
  { button: "#back", keys: ["ArrowLeft"], act: byHand(() => player.step(-1)) },
  { button: "#forward", keys: ["ArrowRight"], act: byHand(() => player.step(1)) },
  { button: "#start", keys: ["Home"], act: byHand(() => player.seek(0)) },
  { button: "#end", keys: ["End"], act: byHand(() => player.seek(Infinity)) },
  { button: "#solution", keys: ["n", "N"], act: byHand(() => player.toSolution(1)) },
  { keys: ["p", "P"], act: byHand(() => player.toSolution(-1)) },
  { keys: ["+", "="], act: zoomAll(ZOOM_STEP) },
  { keys: ["-"], act: zoomAll(1 / ZOOM_STEP) },
];

for (const { button, act } of commands) {
  if (button) find(button, HTMLElement).onclick = act;
}
let usingPointer = false;
addEventListener("pointerdown", () => (usingPointer = true));
addEventListener("keydown", (event) => {
  usingPointer = false;
  const { target, key } = event;
  const ownKey = target instanceof HTMLSelectElement || (key === " " && target instanceof HTMLButtonElement);
  const command = commands.find(({ keys }) => keys.includes(key));
  if (!command || ownKey || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  command.act();
});
// A control that was clicked, not tabbed to, would otherwise take the next keys for itself.
/** @type {(selector: "button" | "select") => (event: Event) => void} */
const release = (selector) => ({ target }) => {
  if (usingPointer && target instanceof Element) target.closest(selector)?.blur();
};
addEventListener("click", release("button"));
addEventListener("change", release("select"));
player.scrubber.oninput = byHand(() => player.seek(player.scrubber.valueAsNumber));

const systemDark = matchMedia("(prefers-color-scheme: dark)");
/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
  for (const { tree } of player.panes) tree.measure();
}
systemDark.onchange = () => setTheme(systemDark.matches);
find("#theme", HTMLElement).onclick = () => setTheme(!document.documentElement.classList.contains("dark"));

document.title = `${problem.title} · ${document.title}`;
write(find("#title", HTMLElement), problem.title);
for (const run of new Set([0, runs.length - 1])) {
  player.panes.push(new Pane(run, {
    chooseNode: (node) => byHand(() => player.seek(node))(),
    changed: () => player.seek(Math.max(...player.panes.map(({ clock }) => clock))),
  }));
}
player.show();
setTheme(systemDark.matches);
