// The search box and the filters. They only change the address, and show what it holds.
/** @import { Params, Pulse } from "./api.js" */
import { button, el, wireLine } from "../../page/assets/dom.js";
import { address, changed, go, here } from "./address.js";
import { periods } from "./parts.js";
import { moment } from "./words.js";

/** @typedef {[value: string, text: string]} Choice */

/** @param {string[]} names */
const named = (names) => names.map((name) => /** @type {Choice} */ ([name, name]));

/** @param {string} value */
const timeOr = (value) => (/^\d{4}-.*T/.test(value) && Date.parse(value) ? moment(value, true) : value);

/**
 * @param {string} name Of its parameter.
 * @param {string} label
 * @param {string} any
 * @param {(value: string) => string} describe For a value in the address that is no choice.
 */
function picker(name, label, any, describe = (value) => value) {
  const element = el("select", { "aria-label": label });
  let offered = "";
  element.addEventListener("change", () => go(changed({ [name]: element.value })));
  /**
   * @param {Params} params
   * @param {Choice[]} choices
   */
  function show({ [name]: chosen = "" }, choices) {
    const all = [["", any], ...choices];
    if (!all.some(([value]) => value === chosen)) all.push([chosen, describe(chosen)]);
    if (JSON.stringify(all) !== offered) element.replaceChildren(...all.map(([value, text]) => Object.assign(el("option", {}, text), { value })));
    [offered, element.value] = [JSON.stringify(all), chosen];
    element.classList.toggle("set", chosen !== "");
  }
  return { element, show };
}

export function filterBar() {
  const pause = 200;
  const box = el("input", { type: "search", placeholder: "Search names, arguments, results and stderr", "aria-label": "Search", spellcheck: "false" });
  const [server, client] = [picker("server", "Server", "All servers"), picker("client", "Client", "All clients")];
  const since = picker("since", "Period", "Any time", (value) => `Since ${timeOr(value)}`);
  const slower = picker("slower", "Time taken", "Any speed", (value) => `Over ${value}`);
  const failed = button("toggle fail", () => go(changed({ errors: here().params.errors ? "" : "1" })), "Failed");
  const chips = el("span", "chips");

  // One search is one step for Back, however many keys it took.
  let typing = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const submit = () => {
    clearTimeout(timer);
    timer = undefined;
    if (!box.isConnected || box.value === (here().params.q ?? "")) return;
    go(changed({ q: box.value }), typing);
    typing = true;
  };
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(submit, pause);
  });
  box.addEventListener("blur", () => {
    submit();
    typing = false;
  });
  box.addEventListener("keydown", ({ key }) => key === "Enter" && box.blur());

  /** @param {Params} params */
  function show(params) {
    if (timer === undefined && box.value !== (params.q ?? "")) [box.value, typing] = [params.q ?? "", false];
    failed.ariaPressed = String(Boolean(params.errors));
    slower.show(params, [["100ms", "Over 100 ms"], ["1s", "Over 1 s"], ["10s", "Over 10 s"]]);
    since.show(params, Object.entries(periods).filter(([value]) => value !== "all").map(([value, name]) => [value, `The ${name}`]));
    const others = ["tool", "run", "until"].filter((name) => params[name]).map((name) =>
      el("a", { class: "chip-off", href: changed({ [name]: "" }), title: "Remove this filter" }, `${name} `, el("b", {}, wireLine(timeOr(params[name]))), " ×"));
    chips.replaceChildren(...others, Object.keys(params).length > 0 ? el("a", { class: "link", href: address("calls") }, "Clear all") : "");
  }

  /**
   * @param {Params} params
   * @param {Pulse} pulse
   */
  function offer(params, { servers, clients }) {
    server.show(params, named(servers));
    client.show(params, named(clients));
  }
  return { element: el("div", { class: "filters", role: "search" }, box, failed, ...[server, client, since, slower].map(({ element }) => element)), chips, show, offer };
}
