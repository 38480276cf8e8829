// The address holds all that is on show, so that a reload or a shared link comes back to it.

/** Browsers refuse to change the address much more often than this, in milliseconds. */
const ADDRESS_INTERVAL = 350;

let settings = new URLSearchParams(location.hash.slice(1));
let [isCooling, isStale] = [false, false];

/** @type {(name: string) => string | null} */
export const setting = (name) => settings.get(name);

function publish() {
  const hash = `#${settings}`.replaceAll("%2C", ",");
  isStale = isCooling;
  // A page that a notebook shows inline has no address.
  if (isCooling || location.protocol === "about:" || hash === (location.hash || "#")) return;
  history.replaceState(null, "", hash);
  isCooling = true;
  setTimeout(() => {
    isCooling = false;
    if (isStale) publish();
  }, ADDRESS_INTERVAL);
}

/** @param {Record<string, string | null>} changes Null drops a setting. */
export function remember(changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) settings.delete(name);
    else settings.set(name, value);
  }
  publish();
}

/** @param {() => void} restore Called now, and whenever a person changes the address. */
export function follow(restore) {
  addEventListener("hashchange", () => {
    [settings, isStale] = [new URLSearchParams(location.hash.slice(1)), false];
    restore();
  });
  restore();
}
