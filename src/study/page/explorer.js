// Plays the searches that `ferz explore` has recorded into the page.
import { follow } from "./address.js";
import { player } from "./controls.js";
import { inflated } from "./data.js";
import { find } from "./dom.js";

/** @type {import("./data.js").Problem} */
const problem = await inflated(find(".problem", HTMLScriptElement)).json();
const runs = document.querySelectorAll(".run");

find("#stop", HTMLElement).hidden = true;
follow(() =>
  player.load({
    problem,
    opening: { pair: [...new Set([0, runs.length - 1])], stronger: [] },
    open: (strategy) => ({ isLive: false, fetch: () => inflated(runs[strategy]).text(), halt: () => {} }),
  }),
);
