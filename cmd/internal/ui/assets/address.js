// The address holds all that chooses what is shown: #/SCREEN?NAME=VALUE. The parameter "call" opens a call beside any screen.
/** @import { Params } from "./api.js" */
import { queryOf } from "./api.js";

/** @returns {{screen: string, params: Params, call: string}} */
export function here() {
  const [, screen = "", query = ""] = /^#\/([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  const { call = "", ...params } = Object.fromEntries(new URLSearchParams(query));
  return { screen, params, call };
}

/**
 * @param {string} screen
 * @param {Params} params
 */
export function address(screen, params = {}) {
  const query = queryOf(params);
  return `#/${screen}${query && "?"}${query}`;
}

/**
 * The present address with some parameters changed, and no call open unless one is named.
 * @param {Params} changes
 */
export const changed = (changes) => address(here().screen, { ...here().params, ...changes });

/** @param {string} id */
export const sessionAddress = (id) => `sessions/${encodeURIComponent(id)}`;

/** Notes how far the page is scrolled, for Back. */
export const keepPlace = () => history.replaceState({ scrolled: scrollY }, "");

/**
 * @param {string} hash
 * @param {boolean} replace Whether Back skips the present address.
 */
export function go(hash, replace = false) {
  if (hash === location.hash) return;
  keepPlace();
  history[replace ? "replaceState" : "pushState"](null, "", hash);
  dispatchEvent(new Event("hashchange"));
}
