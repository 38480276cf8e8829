// The address holds all that is on show, so that a reload or a shared link comes back to it.
import { store, stored } from "./storage.js";

/** @typedef {Record<string, string | null>} Changes Null drops a setting. */

/** Browsers refuse to change the address much more often than this, in milliseconds. */
const ADDRESS_INTERVAL = 350;

/** What the address was about to become, if the page was reloaded just then. */
const unpublished = stored("sessionStorage", "unpublished", { from: "", to: "" });
let settings = new URLSearchParams((unpublished.from === location.href ? unpublished.to : location.hash).slice(1));
let [isCooling, isStale] = [false, false];
/** The address as the page last knew it. If it is another, a person has just changed it, and that must stand. */
let known = location.hash;

/** @type {(name: string) => string | null} */
export const setting = (name) => settings.get(name);

const hash = () => `#${settings}`.replaceAll("%2C", ",");
/** A page that a notebook shows inline has no address. */
const isCurrent = () => location.protocol === "about:" || hash() === (location.hash || "#");

export const link = () => new URL(hash(), location.href).href;

addEventListener("pagehide", () => store("sessionStorage", "unpublished", { from: isStale ? location.href : "", to: hash() }));

/** @param {"replaceState" | "pushState"} how */
function writeAddress(how) {
  if (location.hash !== known) return;
  history[how](null, "", hash());
  known = location.hash;
}

function publish() {
  isStale = isCooling;
  if (isCooling || isCurrent()) return;
  writeAddress("replaceState");
  isCooling = true;
  setTimeout(() => {
    isCooling = false;
    if (isStale) publish();
  }, ADDRESS_INTERVAL);
}

/**
 * @param {Changes} changes
 * @param {boolean} isNewPlace Whether Back is to return to what was on show before.
 */
export function remember(changes, isNewPlace = false) {
  if (isNewPlace && !isCurrent()) writeAddress("replaceState");
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) settings.delete(name);
    else settings.set(name, value);
  }
  if (isNewPlace && !isCurrent()) writeAddress("pushState");
  publish();
}

/** @param {() => void} restore Called now, and whenever a person changes the address. */
export function follow(restore) {
  addEventListener("hashchange", () => {
    [settings, isStale, known] = [new URLSearchParams(location.hash.slice(1)), false, location.hash];
    restore();
  });
  restore();
}
