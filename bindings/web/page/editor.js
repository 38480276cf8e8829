// The box that a problem is typed into, with its fault marked in place.
import { add, find, write } from "../../../src/study/page/dom.js";

/** @import { Refusal } from "./engine.js" */
/** @typedef {{ group: string, id: string, name: string, kind: string, text: string, value: string }} Example */

export const typed = find("#text", HTMLTextAreaElement);
/** Lies behind the box, with the same text unseen. */
const backdrop = find("#backdrop", HTMLElement);

const followScroll = () => backdrop.scrollTo(typed.scrollLeft, typed.scrollTop);
typed.onscroll = followScroll;

/** @param {Refusal | null} fault */
export function showFault(fault) {
  write(find("#fault", HTMLElement), fault?.message ?? "");
  typed.setAttribute("aria-invalid", String(Boolean(fault)));
  backdrop.replaceChildren();
  if (!fault?.line) return;
  const lines = typed.value.split("\n");
  const [letters, column] = [[...(lines[fault.line - 1] ?? "")], (fault.column ?? 1) - 1];
  const rest = letters.slice(column).join("");
  const culprit = fault.column === null ? rest : (/^([\p{L}\p{N}_]+|.)/u.exec(rest)?.[0] ?? "");
  backdrop.append([...lines.slice(0, fault.line - 1), letters.slice(0, column).join("")].join("\n"));
  const mark = add(backdrop, "mark", culprit || " ");
  backdrop.append([rest.slice(culprit.length), ...lines.slice(fault.line), ""].join("\n"));
  if (document.activeElement !== typed) typed.scrollTop = mark.offsetTop - typed.clientHeight / 2;
  followScroll();
}
