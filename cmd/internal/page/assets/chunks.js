// A long list in the page's own scroll, of which only the chunks near the screen have elements.
import { el, fragment } from "./dom.js";

const chunkSize = 50;

export class ChunkedList {
  element = el("div", { class: "rows", role: "list" });
  /** @type {Map<Element, number>} The position of each chunk's first item. */
  #starts = new Map();
  #length = 0;
  #render;
  #observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!(target instanceof HTMLElement) || !this.#starts.has(target)) continue;
      if (isIntersecting) this.#fill(target);
      else this.#empty(target);
    }
  }, { rootMargin: "1000px 0px" });

  /** @param {(position: number) => HTMLElement} render */
  constructor(render) {
    this.#render = render;
  }

  /** @param {number} length */
  reset(length) {
    this.#observer.disconnect();
    this.#starts.clear();
    this.#length = length;
    const chunks = [];
    for (let start = 0; start < length; start += chunkSize) {
      const chunk = el("div", "chunk");
      chunk.style.setProperty("--rows", String(Math.min(chunkSize, length - start)));
      this.#starts.set(chunk, start);
      this.#observer.observe(chunk);
      chunks.push(chunk);
    }
    this.element.replaceChildren(fragment(chunks));
    this.item(0);
  }

  /**
   * The element of an item, made now if need be.
   * @param {number} position
   * @returns {Element | undefined}
   */
  item(position) {
    const chunk = this.element.children[Math.floor(position / chunkSize)];
    if (!(chunk instanceof HTMLElement)) return undefined;
    this.#fill(chunk);
    return chunk.children[position % chunkSize];
  }

  /**
   * The position of the first item that starts at or below a height on the screen, or of one that covers most of the screen from there.
   * @param {number} y
   */
  firstBelow(y) {
    const chunk = [...this.element.children].find((other) => other.getBoundingClientRect().bottom > y);
    let position = chunk ? (this.#starts.get(chunk) ?? 0) : this.#length - 1;
    for (; position < this.#length - 1; position++) {
      const box = this.item(position)?.getBoundingClientRect();
      if (!box || box.top >= y || box.bottom > (y + innerHeight) / 2) break;
    }
    return position;
  }

  /** @param {HTMLElement} chunk */
  #fill(chunk) {
    if (chunk.hasChildNodes()) return;
    const start = this.#starts.get(chunk) ?? 0;
    chunk.append(...Array.from({ length: Math.min(chunkSize, this.#length - start) }, (_, i) => this.#render(start + i)));
    chunk.style.removeProperty("height");
  }

  /**
   * The chunk that Tab leads to stays. One with an open item keeps its measured height.
   * @param {HTMLElement} chunk
   */
  #empty(chunk) {
    if (!chunk.hasChildNodes() || !chunk.offsetHeight || chunk.querySelector("[tabindex='0'], :focus")) return;
    if (chunk.querySelector("[aria-expanded=true]")) chunk.style.height = `${chunk.offsetHeight}px`;
    chunk.replaceChildren();
  }
}
