// A text area with marks in it. They are drawn on a copy of the text behind it, which also gives the area its height.

import { element } from "./dom.js";

export class MarkedField {
  #layers = {};
  #starts = new Map();

  constructor(input) {
    this.input = input;
    this.backdrop = element("div", "backdrop");
    this.backdrop.ariaHidden = "true";
    this.node = element("div", "marked");
    input.replaceWith(this.node);
    this.node.append(this.backdrop, input);
    input.dir = this.backdrop.dir = "auto";
    // Some browsers check spelling on their maker's servers, and this copy is unpublished.
    input.spellcheck = false;
    input.autocomplete = "off";
    input.addEventListener("input", () => this.#reset());
  }

  get text() {
    return this.input.value;
  }

  set text(text) {
    this.input.value = text;
    this.#reset();
  }

  // `layers` has spans by the name of their class. Those that it doesn't name stay, until the text changes.
  mark(layers) {
    const before = JSON.stringify(this.#layers);
    Object.assign(this.#layers, layers);
    if (JSON.stringify(this.#layers) !== before) this.#draw();
  }

  // The start of the mark that is at a point of the window, or null.
  offsetAt(x, y) {
    const holds = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
    return [...this.#starts].find(([mark]) => [...mark.getClientRects()].some(holds))?.[1] ?? null;
  }

  // The top and bottom in the window of a span that is marked, or null.
  extentOf([start, end]) {
    const marks = [...this.#starts].filter(([, at]) => start <= at && at < end);
    const boxes = marks.map(([mark]) => mark.getBoundingClientRect());
    return boxes.length ? { top: boxes[0].top, bottom: boxes.at(-1).bottom } : null;
  }

  #reset() {
    this.#layers = {};
    this.#draw();
  }

  #draw() {
    const { text } = this;
    const layers = Object.entries(this.#layers);
    const edges = [...new Set([0, text.length, ...Object.values(this.#layers).flat(2)])].sort((a, b) => a - b);
    this.#starts.clear();
    const parts = edges.slice(1).map((end, index) => {
      const start = edges[index];
      const names = layers.filter(([, spans]) => spans.some(([from, to]) => from <= start && end <= to));
      if (!names.length) return text.slice(start, end);
      const mark = element("mark", names.map(([name]) => name).join(" "), text.slice(start, end));
      this.#starts.set(mark, start);
      return mark;
    });
    this.backdrop.replaceChildren(...parts);
  }
}
