// The house style's slots, side by side, each as it will look.

import { post, SLOW_SECONDS } from "./api.js";
import { button, byId, changed, element } from "./dom.js";
import { Job } from "./job.js";
import { proof } from "./proof.js";
import { Row } from "./row.js";
import * as settings from "./settings.js";
import { capitalised, counted, explained } from "./wording.js";

const CANDIDATES = 3;

const job = new Job("fill");
let cards = [];
// The request that was answered, and each slot's work. It is kept even while the server's slots are unknown.
let work = { request: null, cards: {} };

const request = () => ({ ...settings.request(), keyword: settings.keyword() });
const outdatedBy = () => (work.request ? settings.changes(work.request, request()) : "");

class Card {
  #others = [];

  constructor(slot) {
    this.name = slot.name;
    const title = slot.name.toLowerCase() === "seo" ? "SEO" : capitalised(slot.name);
    this.row = new Row(`${title} slot`, "Type one, or fill the slots.", slot);
    this.another = button("Another", "quiet", () => this.#next());
    this.row.tools.prepend(this.another);
    this.fit = element("span", "fit");
    this.reason = element("p", "hint");
    const heading = element("div", "bar", element("h3", "", title), element("span", "hint", limitsOf(slot)), this.fit);
    this.proof = element("div", "proof");
    this.node = element("div", `card ${lookOf(slot)}`, heading, this.proof, this.row.node, this.reason);
    this.row.node.addEventListener("fit", () => this.#showFit());
  }

  saved() {
    return { row: this.row.saved(), others: this.#others };
  }

  restore({ row, others = [] } = {}) {
    this.#setOthers(others);
    this.reason.textContent = "";
    this.row.restore(row);
  }

  // The editor's own text stays, with the model's behind "Another".
  fill({ candidates, warnings }, isCurrent) {
    const offered = candidates.map(({ text, warnings }) => ({ text, original: text, warnings }));
    const edited = this.#others.filter(({ text, original }) => text !== original);
    this.reason.textContent = offered.length ? "" : warnings.map(explained).join(" ");
    if (!this.row.isEdited || !this.row.text.trim()) this.row.restore(offered.shift(), isCurrent && candidates[0]?.check);
    this.#setOthers([...offered, ...edited]);
  }

  #next() {
    const [next, ...rest] = this.#others;
    this.#setOthers(this.row.text.trim() ? [...rest, this.row.saved()] : rest);
    this.row.restore(next);
    changed();
  }

  #setOthers(others) {
    this.#others = others;
    this.another.hidden = !others.length;
  }

  #showFit() {
    const { fit, slot, text } = this.row;
    // The server measures the text with house spellings put in, and it is the typed text that gets copied.
    const fits = fit?.fits && !this.row.count.classList.contains("over");
    this.fit.textContent = fit ? (fits ? "Fits" : "Doesn't fit") : "";
    this.fit.classList.toggle("over", !fits);
    this.proof.classList.toggle("waiting", !fit);
    if (fit?.widths.length) this.proof.replaceChildren(proof(fit, slot.lines));
    else if (!text.trim()) this.proof.replaceChildren();
  }
}

function lookOf(slot) {
  if (slot.lines) return "print";
  if (slot.kind === "sentence") return "alert";
  return slot.keyword_within ? "search" : "web";
}

function limitsOf({ lines, line_width: width, unit, max_chars: most, keyword_within: within }) {
  if (lines) return `${counted(lines, "line")} of ${width} ${unit}`;
  return [most && `${most} characters`, within && `keyword in the first ${within}`].filter(Boolean).join(", ");
}

export const rows = () => cards.map((card) => card.row);

export function saved() {
  return { ...work, cards: { ...work.cards, ...Object.fromEntries(cards.map((card) => [card.name, card.saved()])) } };
}

export function restore(given = { request: null, cards: {} }) {
  job.stop();
  work = given;
  for (const card of cards) card.restore(work.cards[card.name]);
  refresh();
}

// `slots` are the server's, by name.
export function build(slots) {
  cards = Object.entries(slots).map(([name, slot]) => new Card({ ...slot, name }));
  byId("cards").replaceChildren(...cards.map((card) => card.node));
  byId("slots").hidden = !cards.length;
  byId("keyword").hidden = !Object.values(slots).some((slot) => slot.keyword_within);
  restore(work);
}

export function fill() {
  job.run("Writing…", async (signal) => {
    settings.checkArticle();
    const asked = request();
    const { article, ...options } = asked;
    const body = { articles: [article], ...options, slots: cards.map((card) => card.name), candidates: CANDIDATES };
    const [{ slots }] = await post("v1/headlines", body, signal, SLOW_SECONDS);
    signal.throwIfAborted();
    work = { ...work, request: asked };
    for (const card of cards) card.fill(slots[card.name], !outdatedBy());
    changed();
    return `${Object.values(slots).filter((result) => result.headline).length} of ${cards.length} filled`;
  });
}

export function refresh() {
  const outdated = outdatedBy();
  byId("slots-stale").hidden = !outdated;
  byId("slots-stale").textContent = `Out of date: filled before you changed ${outdated}.`;
  for (const row of rows()) row.node.classList.toggle("stale", Boolean(outdated) && !row.isEdited);
}

byId("fill").addEventListener("click", fill);
