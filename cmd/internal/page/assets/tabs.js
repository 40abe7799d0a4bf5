// Tabs whose panels are built when they are first shown.
import { button, el } from "./dom.js";
import { grouped } from "./format.js";

/** @typedef {{title: string, count?: number, build: () => HTMLElement}} Tab */

/** @param {Tab[]} tabs */
export function tabbed(tabs) {
  const panels = tabs.map((_, i) => el("div", { role: "tabpanel", id: `panel-${i}`, "aria-labelledby": `tab-${i}` }));
  const buttons = tabs.map(({ title, count }, i) =>
    button({ role: "tab", id: `tab-${i}`, "aria-controls": `panel-${i}`, title: `Key ${i + 1}` }, () => select(i),
      title, count !== undefined && el("small", {}, grouped(count))));
  let current = 0;

  /** @param {number} chosen */
  function select(chosen, focus = false) {
    if (!tabs[chosen]) return;
    current = chosen;
    if (!panels[chosen].hasChildNodes()) panels[chosen].append(tabs[chosen].build());
    buttons.forEach((tab, i) => {
      tab.setAttribute("aria-selected", String(i === chosen));
      tab.tabIndex = i === chosen ? 0 : -1;
      panels[i].hidden = i !== chosen;
    });
    if (focus) buttons[chosen].focus();
  }

  const list = el("div", { role: "tablist", "aria-label": "Evidence" }, ...buttons);
  list.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowRight") select((current + 1) % tabs.length, true);
    if (key === "ArrowLeft") select((current + tabs.length - 1) % tabs.length, true);
  });
  select(0);
  return { element: el("div", "tabs", list, ...panels), select };
}
