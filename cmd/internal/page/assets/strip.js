// The whole session at a glance: the seat's frames in the upper lane, the server's in the lower.
/** @import { Frame } from "./data.js" */
import { el } from "./dom.js";

const maxCells = 160;

export class Strip {
  // It repeats the timeline for the pointer, so it is hidden from assistive tools.
  element = el("div", { class: "strip", "aria-hidden": "true" });
  #frames;
  #go;

  /**
   * @param {Frame[]} frames
   * @param {(index: number) => void} go
   */
  constructor(frames, go) {
    this.#frames = frames;
    this.#go = go;
  }

  /**
   * @param {number[]} visible The frames that pass the filters.
   * @param {Set<number>} caught
   */
  draw(visible, caught) {
    const frames = this.#frames;
    const perCell = Math.ceil(frames.length / maxCells);
    const cells = Array.from({ length: Math.ceil(frames.length / perCell) }, () => ({
      seat: { rank: 0, index: -1 },
      target: { rank: 0, index: -1 },
    }));
    for (const index of visible) {
      const lane = cells[Math.floor(index / perCell)][frames[index].from];
      const rank = caught.has(index) ? 3 : frames[index].action || frames[index].whisper ? 2 : 1;
      if (rank > lane.rank) Object.assign(lane, { rank, index });
    }
    this.element.replaceChildren(...cells.map((cell, i) => {
      const first = frames[i * perCell];
      const lanes = Object.entries(cell).map(([side, { rank }]) => el("i", ["", side, "house", "fail"][rank]));
      const node = el("span", { class: i > 0 && first.row === 1 ? "starts" : "", title: `Row ${first.row}` }, ...lanes);
      const { index } = cell.seat.rank >= cell.target.rank ? cell.seat : cell.target;
      if (index >= 0) node.addEventListener("click", () => this.#go(index));
      return node;
    }));
  }
}
