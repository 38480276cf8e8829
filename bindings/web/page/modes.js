// The three things that can be done with a problem: watch it searched, choose by hand, or just solve it.
import { remember, setting } from "../../../src/study/page/address.js";
import { player } from "../../../src/study/page/controls.js";
import { find, write } from "../../../src/study/page/dom.js";
import { Engine } from "./engine.js";

/** @import { Problem } from "../../../src/study/page/data.js" */
/** @import { Input } from "./engine.js" */

/**
 * @param {Input} input
 * @param {Problem} problem
 */
export function watch(input, problem) {
  /** @param {number} strategy */
  const open = (strategy) => {
    const engine = new Engine();
    /** @type {(step: number, untilSolution: boolean) => Promise<string>} */
    const fetch = (step, untilSolution) => engine.ask({ call: "search", input, strategy, step, untilSolution });
    return { isLive: true, fetch, halt: () => engine.halt() };
  };
  player.load({ problem, open }, problem.watchedAtFirst);
}

/**
 * @param {Input} input
 * @param {Problem} problem
 */
export function chooseByHand(input, problem) {
  let choices = [...(setting("choices") ?? "").matchAll(/(\d+)_(-?\d+)/g)].map((match) => match.slice(1).map(Number));
  /** @param {number} strategy */
  const open = (strategy) => {
    const engine = new Engine();
    return { isLive: false, fetch: () => engine.ask({ call: "byHand", input, strategy, choices }), halt: () => engine.halt() };
  };
  /** @param {number[][]} made */
  const change = (made) => {
    choices = made;
    remember({ choices: choices.map((choice) => choice.join("_")).join() || null });
    player.pause();
    player.move(({ playhead }) => playhead.refresh());
  };
  /** @type {(variable: number, value: number) => void} After a dead end on both sides, a choice replaces the last. */
  const choose = (variable, value) => {
    const isStuck = player.panes.every(({ playhead }) => playhead.recording?.entries.at(-1)?.failure);
    change([...choices.slice(0, isStuck ? -1 : undefined).filter((choice) => choice[0] !== variable), [variable, value]]);
  };
  find("#undo", HTMLElement).onclick = () => change(choices.slice(0, -1));
  find("#clear", HTMLElement).onclick = () => change([]);
  player.load({ problem, open, choose }, problem.byHandAtFirst);
}

/**
 * Shows each thing that the solver finds out, until it is done or its engine is halted.
 * @param {Input} input
 * @param {Engine} engine
 * @param {(title: string) => string} titled
 */
export async function justSolve(input, engine, titled) {
  const [words, caption, plan, status] = ["#words", "#caption", "#plan", "#status"].map((part) => find(part, HTMLElement));
  const image = find("#drawing", HTMLImageElement);
  for (const part of [words, caption, plan]) write(part, "");
  image.hidden = true;
  write(status, "Solving…");
  for (let isDone = false; !isDone;) {
    /** @type {{ title: string, words: string, svg: string | null, caption: string | null, plan: string, isDone: boolean }} */
    const news = JSON.parse(await engine.ask({ call: "solve", input }));
    write(find("#title", HTMLElement), titled(news.title));
    write(words, news.words);
    write(plan, news.plan);
    if (news.svg) Object.assign(image, { src: `data:image/svg+xml,${encodeURIComponent(news.svg)}`, hidden: false });
    if (news.caption) write(caption, news.caption);
    isDone = news.isDone;
  }
  write(status, "");
}
