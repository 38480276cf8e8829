// Connects the page's buttons and keys to its player.
import { link } from "./address.js";
import { find, write } from "./dom.js";
import { Player } from "./player.js";
import { store, stored } from "./storage.js";
import { ZOOM_STEP } from "./tree.js";
import { enlarge } from "./zoom.js";

/** @import { ViewName } from "./pane.js" */

export const player = new Player();

/** @type {(move: () => void) => () => void} Moving by hand pauses the playing. */
const byHand = (move) => () => {
  player.pause();
  move();
};
/** @type {(factor: number) => () => void} */
const zoomAll = (factor) => () => player.panes.forEach(({ tree }) => tree?.zoom(factor));

/** @type {{ button?: string, keys: string[], act: () => void }[]} */
const commands = [
  { button: "#play", keys: [" "], act: () => (player.frame ? player.pause() : player.play()) },
  { button: "#stop", keys: [], act: () => (player.isStopped ? player.resume() : player.stop()) },
  { keys: ["Escape"], act: () => player.stop() },
  { button: "#back", keys: ["ArrowLeft"], act: byHand(() => player.step(-1)) },
  { button: "#forward", keys: ["ArrowRight"], act: byHand(() => player.step(1)) },
  { button: "#start", keys: ["Home"], act: byHand(() => player.seek(0)) },
  { button: "#end", keys: ["End"], act: byHand(() => player.seek(Infinity)) },
  { button: "#solution", keys: ["n", "N"], act: byHand(() => player.toSolution(1)) },
  { keys: ["p", "P"], act: byHand(() => player.toSolution(-1)) },
  { button: "#larger", keys: ["]"], act: () => enlarge(1) },
  { button: "#smaller", keys: ["["], act: () => enlarge(-1) },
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
  const takesKeys =
    target instanceof Element &&
    target.matches(`select, textarea, input:not(#scrubber)${key === " " ? ", button, summary" : ""}`);
  const command = commands.find(({ keys }) => keys.includes(key));
  if (player.panes.length === 0) return;
  if (!command || (takesKeys && key !== "Escape") || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
    return;
  event.preventDefault();
  command.act();
});
// A control that was clicked, not tabbed to, would otherwise take the next keys for itself.
/** @type {(selector: string) => (event: Event) => void} */
const release = (selector) => (event) => {
  const control = usingPointer && event.target instanceof Element && event.target.closest(selector);
  if (control instanceof HTMLElement) control.blur();
};
addEventListener("click", release("button, canvas, .board"));
addEventListener("change", release("select, [type=radio]"));
player.scrubber.oninput = byHand(() => player.seek(player.scrubber.valueAsNumber));
player.stepBox.onchange = byHand(() => player.seek(Math.floor(player.stepBox.valueAsNumber || 0)));
player.views.onchange = () => {
  player.setView(/** @type {ViewName} */ (player.views.value));
  player.show();
};
// After Back, a browser puts its own memory of the menus in their place.
addEventListener("pageshow", () => setTimeout(() => player.show()));

const systemDark = matchMedia("(prefers-color-scheme: dark)");
/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.classList.toggle("dark", dark);
  for (const { tree } of player.panes) tree?.measure();
}
const prefersDark = () => stored("localStorage", "dark", systemDark.matches);
systemDark.onchange = () => setTheme(prefersDark());
find("#theme", HTMLElement).onclick = () => {
  const dark = !document.documentElement.classList.contains("dark");
  store("localStorage", "dark", dark);
  setTheme(dark);
};
setTheme(prefersDark());

/** A passing message stays for this many milliseconds. */
const TOLD_FOR = 4000;
let telling = 0;
/** @param {string} message */
export function tell(message) {
  write(find("#told", HTMLElement), message);
  clearTimeout(telling);
  telling = window.setTimeout(() => write(find("#told", HTMLElement), ""), TOLD_FOR);
}

find("#copy", HTMLElement).onclick = async () => {
  try {
    await navigator.clipboard.writeText(link());
    tell("The link is copied.");
  } catch {
    tell("The browser will not copy the link. It is in the address bar.");
  }
};
