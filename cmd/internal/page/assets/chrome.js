// What every page has around its content: the marquee, the title and the footer.
/** @import { Fact } from "./data.js" */
/** @import { Child } from "./dom.js" */
import { button, el, factList, spelledOut, wireLine } from "./dom.js";
import { ghost, pixelText } from "./pixels.js";

export function themeSwitch() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const other = () => ((root.dataset.theme ?? (system.matches ? "dark" : "light")) === "dark" ? "light" : "dark");
  const label = () => control.replaceChildren(other() === "dark" ? "Lights off" : "Lights on");
  const control = button("theme", () => {
    root.dataset.theme = other();
    label();
  });
  system.addEventListener("change", label);
  label();
  return control;
}

/**
 * @param {{kind: string, title: string, facts: Fact[]}} heading
 * @param {...Child} content
 */
export function showPage({ kind, title, facts }, ...content) {
  document.title = `${spelledOut(title)} · MCP Arcade`;
  document.body.append(
    el("header", "marquee", el("div", "column", el("span", "brand", ghost(), pixelText("MCP Arcade")), themeSwitch())),
    el("main", "column",
      el("div", "heading", el("div", {}, el("p", "label", kind), el("h1", {}, wireLine(title))), factList("headline", facts)),
      ...content),
    el("footer", "column", "Judged from the wire alone. This file is self-contained, and makes no request."),
  );
}

/** @param {string} text */
export const emptyState = (text) => el("div", "empty", ghost(), el("p", {}, text));

/** @param {Record<string, string>} keys What some keys do, which are parted by spaces. */
export const keyHints = (keys) =>
  el("p", "keys", ...Object.entries(keys).map(([names, action]) => el("span", {}, ...names.split(" ").map((name) => el("kbd", {}, name)), action)));
