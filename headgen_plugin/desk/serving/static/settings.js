// The settings, and how the page read them.

import { Failure } from "./api.js";
import * as article from "./article.js";
import { button, byId, element } from "./dom.js";

const DEFAULTS = { limit: "60", case: "model", require: "", ban: "", keyword: "" };
const PHRASE_FIELDS = ["require", "ban"];
const PARTS = {
  article: "the article",
  passage: "the passage",
  max_chars: "the limit",
  case: "the case",
  require: "the required words",
  ban: "the banned words",
  keyword: "the keyword",
};

export const saved = () => Object.fromEntries(Object.keys(DEFAULTS).map((id) => [id, byId(id).value]));

export function restore(work = {}) {
  for (const [id, value] of Object.entries(DEFAULTS)) {
    byId(id).value = work[id] ?? value;
    byId(id).ariaInvalid = null;
  }
  PHRASE_FIELDS.forEach(showReading);
}

// Null if there is none, or it isn't a number.
export function limit() {
  const typed = byId("limit").value.trim();
  return /^\d{1,9}$/.test(typed) ? Number(typed) : null;
}

export const keyword = () => byId("keyword").value.trim() || null;

// A comma between digits belongs to a number, as in "1,900 staff".
export function phrases(id) {
  const parts = byId(id).value.split(/(?<!\d),|,(?!\d)|[;，、]/);
  return [...new Set(parts.map((phrase) => phrase.trim()).filter((phrase) => /[\p{L}\p{N}]/u.test(phrase)))];
}

// What headlines and slots are both written from.
export function request() {
  const [require, ban] = PHRASE_FIELDS.map(phrases);
  return { article: article.text(), passage: article.chosenPassage(), case: byId("case").value, require, ban };
}

export function checkArticle() {
  if (!article.text().trim()) throw new Failure("Paste an article first, or open a file.", { field: "article" });
}

export function checkLimit() {
  if (limit() === null && byId("limit").value.trim()) {
    throw new Failure("Character limit must be a whole number, or empty for none.", { field: "limit" });
  }
}

// What differs between two requests, as in "the article and the limit", or "".
export function changes(before, now) {
  const differing = Object.keys(PARTS).filter((name) => JSON.stringify(before[name]) !== JSON.stringify(now[name]));
  return new Intl.ListFormat("en-GB").format(differing.map((name) => PARTS[name]));
}

function showReading(id) {
  const all = phrases(id);
  const chips = all.map((phrase) => {
    const chip = element("li", "", element("q", "", phrase));
    if (!/\s/.test(phrase)) return chip;
    const split = button("Split", "link", () => {
      byId(id).value = all.flatMap((each) => (each === phrase ? each.split(/\s+/) : each)).join(", ");
      byId(id).dispatchEvent(new Event("input", { bubbles: true }));
      byId(id).focus();
    });
    split.ariaLabel = `Split “${phrase}” into words`;
    chip.append(" as one phrase ", split);
    return chip;
  });
  byId(`${id}-read`).replaceChildren(...chips);
}

for (const id of PHRASE_FIELDS) byId(id).addEventListener("input", () => showReading(id));
