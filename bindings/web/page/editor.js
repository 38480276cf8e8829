// The box that a problem is typed into, with its lines numbered and its fault marked in place.
import { add, find, write } from "../../../src/study/page/dom.js";

/** @import { Refusal } from "./engine.js" */
/** @typedef {{ group: string, id: string, name: string, kind: string, text: string, value: string }} Example */

/** Further lines have no numbers, unless one of them is at fault. */
const MOST_NUMBERED = 2000;

export const typed = find("#text", HTMLTextAreaElement);
/** Lies behind the box, with the same text unseen, so that its lines wrap where the box's do. */
const backdrop = find("#backdrop", HTMLElement);

const followScroll = () => backdrop.scrollTo(typed.scrollLeft, typed.scrollTop);
typed.onscroll = followScroll;

/**
 * @param {HTMLElement} line
 * @param {number | null} column
 */
function markFault(line, column) {
  const [letters, start] = [[...(line.textContent ?? "")], (column ?? 1) - 1];
  const rest = letters.slice(start).join("");
  const culprit = column === null ? rest : (/^([\p{L}\p{N}_]+|.)/u.exec(rest)?.[0] ?? "");
  line.replaceChildren(letters.slice(0, start).join(""));
  add(line, "mark", culprit || " ");
  line.append(rest.slice(culprit.length));
  if (document.activeElement !== typed) typed.scrollTop = line.offsetTop - typed.clientHeight / 2;
}

/**
 * Numbers the lines of the box, and says what is wrong with them, if anything.
 * @param {Refusal | null} fault
 */
export function showFault(fault) {
  write(find("#fault", HTMLElement), fault?.message ?? "");
  typed.setAttribute("aria-invalid", String(Boolean(fault)));
  backdrop.replaceChildren();
  const lines = typed.value.split("\n");
  const numbered = lines.slice(0, MOST_NUMBERED).map((line) => add(backdrop, "div", line));
  const place = (fault?.line ?? 0) - 1;
  if (place >= MOST_NUMBERED && place < lines.length) {
    if (place > MOST_NUMBERED) add(backdrop, "p", lines.slice(MOST_NUMBERED, place).join("\n") + "\n");
    numbered[place] = add(backdrop, "div", lines[place]);
    numbered[place].style.counterSet = `line ${place + 1}`;
  }
  if (numbered.length < lines.length) add(backdrop, "p", lines.slice(numbered.length).join("\n") + "\n");
  if (fault && numbered[place]) markFault(numbered[place], fault.column);
  followScroll();
}
