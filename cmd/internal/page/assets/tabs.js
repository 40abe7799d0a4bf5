// Tabs whose panels are built when they are first shown, and keep their place.
import { button, el, fragment } from "./dom.js";
import { grouped } from "./format.js";

/** @typedef {{title: string, count?: number, more?: boolean, build: () => HTMLElement}} Tab */

/** @param {Tab[]} tabs */
export function tabbed(tabs) {
  const panels = tabs.map((_, i) => el("div", { role: "tabpanel", id: `panel-${i}`, "aria-labelledby": `tab-${i}` }));
  /** @param {number} i */
  const label = (i) => [tabs[i].title, tabs[i].count !== undefined && el("small", {}, grouped(tabs[i].count), tabs[i].more && "+")];
  const buttons = tabs.map((_, i) =>
    button({ role: "tab", id: `tab-${i}`, "aria-controls": `panel-${i}`, title: `Key ${i + 1}` }, () => select(i), ...label(i)));
  /** @type {number[]} How far each panel was scrolled when it was left. */
  const depths = [];
  let current = 0;

  /** @param {number} chosen */
  function select(chosen, focus = false) {
    if (!tabs[chosen]) return;
    const left = current;
    depths[left] = -element.getBoundingClientRect().top;
    current = chosen;
    if (!panels[chosen].hasChildNodes()) panels[chosen].append(tabs[chosen].build());
    buttons.forEach((tab, i) => {
      tab.setAttribute("aria-selected", String(i === chosen));
      tab.tabIndex = i === chosen ? 0 : -1;
      panels[i].hidden = i !== chosen;
    });
    const depth = depths[chosen] > 0 ? depths[chosen] : Math.min(depths[left], 0);
    if (chosen !== left) scrollBy(0, element.getBoundingClientRect().top + depth);
    if (focus) buttons[chosen].focus({ preventScroll: list.getBoundingClientRect().bottom <= innerHeight });
  }

  /**
   * Builds a tab again, for what it could not show before.
   * @param {number} i
   * @param {Partial<Tab>} changes
   */
  function renew(i, changes = {}) {
    Object.assign(tabs[i], changes);
    buttons[i].replaceChildren(fragment(label(i)));
    panels[i].replaceChildren(...(i === current ? [tabs[i].build()] : []));
  }

  const list = el("div", { role: "tablist", "aria-label": "Evidence" }, ...buttons);
  list.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowRight") select((current + 1) % tabs.length, true);
    if (key === "ArrowLeft") select((current + tabs.length - 1) % tabs.length, true);
  });
  const element = el("div", "tabs", list, ...panels);
  select(0);
  return { element, select, renew };
}
