// Two strategies side by side: searching, or following choices made by hand.
import { setting } from "../../../src/study/page/address.js";
import { player } from "../../../src/study/page/controls.js";
import { find } from "../../../src/study/page/dom.js";
import { Engine } from "./engine.js";
import { enter } from "./memory.js";

/** @import { Choose, Opening, Problem } from "../../../src/study/page/data.js" */
/** @import { Input } from "./engine.js" */

/**
 * @param {Input} input
 * @param {{ problem: Problem, opening: Opening, explain: () => void }} source
 */
export function watch(input, source) {
  /** @param {number} strategy */
  const open = (strategy) => {
    const engine = new Engine();
    /** @type {(step: number, untilSolution: boolean) => Promise<string>} */
    const fetch = (step, untilSolution) => engine.ask({ call: "search", input, strategy, step, untilSolution });
    return { isLive: true, fetch, halt: () => engine.halt() };
  };
  player.load({ ...source, open });
}

/**
 * @param {Input} input
 * @param {{ problem: Problem, opening: Opening }} source
 */
export function chooseByHand(input, source) {
  let choices = [...(setting("choices") ?? "").matchAll(/(\d+)_(-?\d+)/g)].map((match) => match.slice(1).map(Number));
  /** @param {number} strategy */
  const open = (strategy) => {
    const engine = new Engine();
    return { isLive: false, fetch: () => engine.ask({ call: "byHand", input, strategy, choices }), halt: () => engine.halt() };
  };
  /** @param {number[][]} made */
  const change = (made) => {
    choices = made;
    enter({ choices: choices.map((choice) => choice.join("_")).join() || null });
    player.pause();
    player.move(({ playhead }) => playhead.refresh());
  };
  /** @type {Choose} After a step back it replaces the later choices, and after a dead end on both sides the last. */
  const choose = (variable, value, shown) => {
    const isStuck = player.panes.every(({ playhead }) => playhead.recording?.entries.at(-1)?.failure);
    const kept = shown ? choices.filter(([own]) => shown.includes(own)) : choices.slice(0, isStuck ? -1 : undefined);
    change([...kept.filter(([own]) => own !== variable), [variable, value]]);
  };
  find("#take-back", HTMLElement).onclick = () => change(choices.slice(0, -1));
  find("#clear", HTMLElement).onclick = () => change([]);
  player.load({ ...source, open, choose });
}
