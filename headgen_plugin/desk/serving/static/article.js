// The article: its text, the passage that the editor chose, and what lights up in it.

import { byId, changed } from "./dom.js";
import { MarkedField } from "./field.js";
import { inPoints, shifted } from "./spans.js";
import { counted } from "./wording.js";

const HINT = "Point at a word of a headline, or move the caret to it, to see its place here.";
const field = new MarkedField(byId("article"));
let known = "";
let passage = [];

export const text = () => field.text;
export const saved = () => ({ text: field.text, passage });
export const chosenPassage = () => passage.map((span) => inPoints(field.text, span));

export function restore(work = { text: "", passage: [] }) {
  field.text = work.text;
  passage = work.passage;
  byId("sheet").scrollTop = 0;
  refresh();
}

// Takes the selection as the passage to write from, or as more of it. Says whether anything was selected.
export function chooseSelection(adding) {
  const span = [field.input.selectionStart, field.input.selectionEnd];
  if (!field.text.slice(...span).trim()) return false;
  setPassage(adding ? [...passage, span].sort((a, b) => a[0] - b[0]) : [span]);
  return true;
}

export function setPassage(spans) {
  passage = spans;
  showPassage();
  changed();
}

export function showRead(spans) {
  field.mark({ read: spans });
}

// `evidence` are sentences, `found` the headline's words in them, and `pointed` the one word that was asked about.
export function light({ evidence = [], found = [], pointed = [] } = {}, saying = HINT) {
  field.mark({ evidence, found, pointed });
  byId("pointing").textContent = saying;
}

// Only the article scrolls, so the headline stays under the pointer or the caret.
export function scrollTo(span) {
  const [extent, sheet] = [field.extentOf(span), byId("sheet")];
  const view = sheet.getBoundingClientRect();
  if (!extent || (view.top <= extent.top && extent.bottom <= view.bottom)) return;
  sheet.scrollTop += extent.top - view.top - Math.max(8, (view.height - (extent.bottom - extent.top)) / 3);
}

function showPassage() {
  field.mark({ chosen: passage });
  for (const id of ["add", "whole", "chosen-legend"]) byId(id).hidden = !passage.length;
}

function refresh() {
  known = field.text;
  const words = known.match(/\S+/g)?.length;
  byId("length").textContent = words ? counted(words, "word") : "";
  showPassage();
  light();
}

field.input.addEventListener("input", () => {
  passage = shifted(passage, known, field.text);
  refresh();
});
