// The model's headlines. What the editor has changed is never replaced, and the rest is marked once it is out of date.

import { desk, post, SLOW_SECONDS } from "./api.js";
import * as article from "./article.js";
import { button, byId, changed, element } from "./dom.js";
import { Job } from "./job.js";
import { Row } from "./row.js";
import * as settings from "./settings.js";
import { inUnits } from "./spans.js";
import { codeOf, counted, explained } from "./wording.js";

const FIRST = { candidates: 5 };
// The same request gives the same headlines, so each further one searches differently.
const FURTHER = [
  { candidates: 10 },
  { candidates: 10, boost: 0.5, length_penalty: 2 },
  { candidates: 10, length_penalty: 0 },
];

export const job = new Job("write");
export let rows = [];
// The request that was answered, the passage read, the notes on it, the texts offered and the further searches made.
let written = null;

const request = () => ({ ...settings.request(), max_chars: settings.limit() });
const outdatedBy = () => (written ? settings.changes(written.request, request()) : "");

export const saved = () => ({ written, rows: rows.map((row) => row.saved()) });

export function restore(work = { written: null, rows: [] }) {
  job.stop();
  rows.forEach((row) => row.remove());
  rows = [];
  written = work.written;
  work.rows.forEach((each) => addRow(each));
  refresh();
}

export function write() {
  job.run("Writing…", async (signal) => {
    const [asked, focused] = [request(), document.activeElement];
    const result = await ask(asked, FIRST, signal);
    const ofFirst = result.candidates[0]?.warnings ?? [];
    const notes = result.warnings.filter((warning) => !ofFirst.includes(warning) && codeOf(warning) !== "few_candidates");
    rows.filter((row) => !row.isEdited).forEach((row) => row.remove());
    rows = rows.filter((row) => row.isEdited);
    written = { request: asked, read: result.passage, notes, offered: [], searches: 0 };
    offer(result.candidates);
    // An editor who has gone on working keeps the caret.
    const hasWaited = document.activeElement === focused && !outdatedBy() && !focused.closest(".row");
    if (hasWaited || document.activeElement === document.body) {
      byId("suggestions-title").focus({ preventScroll: true });
      byId("suggestions").scrollIntoView({ block: "nearest" });
    }
    return counted(result.candidates.length, "headline");
  });
}

function more() {
  job.run("Writing more…", async (signal) => {
    while (written.searches < FURTHER.length) {
      const { candidates } = await ask(written.request, FURTHER[written.searches], signal);
      written.searches++;
      const added = offer(candidates);
      if (added.length && document.activeElement === byId("more")) added[0].field.input.focus();
      if (added.length) return `${added.length} more`;
    }
    return "No more that differ. Choose a passage, require a word or change the limit.";
  });
}

async function ask({ article: text, ...options }, search, signal) {
  settings.checkArticle();
  settings.checkLimit();
  await desk();
  const [result] = await post("v1/headlines", { articles: [text], ...options, ...search }, signal, SLOW_SECONDS);
  signal.throwIfAborted();
  return result;
}

// Adds those that haven't been offered yet, and gives their rows.
function offer(candidates) {
  const fresh = candidates.filter(({ text }) => !written.offered.includes(text));
  written.offered.push(...fresh.map(({ text }) => text));
  const isCurrent = !outdatedBy();
  const added = fresh.map(({ text, warnings, check }) => addRow({ text, original: text, warnings }, isCurrent && check));
  changed();
  return added;
}

function addRow(work, check) {
  const row = new Row("Suggestion");
  const remover = button("✕", "quiet", () => {
    const at = rows.indexOf(row);
    rows.splice(at, 1);
    row.remove();
    (rows[Math.min(at, rows.length - 1)]?.field.input ?? byId("suggestions-title")).focus();
    changed();
  });
  remover.ariaLabel = remover.title = "Remove";
  row.tools.append(remover);
  rows.push(row);
  byId("candidates").append(row.node);
  row.restore(work, check);
  return row;
}

export function refresh() {
  const outdated = outdatedBy();
  byId("suggestions").hidden = !written;
  byId("more").hidden = Boolean(outdated);
  byId("suggestions-stale").hidden = !outdated;
  byId("suggestions-stale").firstChild.textContent = `Out of date: written before you changed ${outdated}.`;
  byId("notes").replaceChildren(...(written?.notes ?? []).map((note) => element("li", "", explained(note))));
  rows.forEach((row, index) => {
    row.label = `Suggestion ${index + 1}${outdated ? ", out of date" : ""}`;
    row.node.classList.toggle("stale", Boolean(outdated) && !row.isEdited);
  });
  const text = article.text();
  article.showRead(written?.request.article === text ? written.read.map(inUnits(text)) : []);
}

byId("suggestions-stale").append(element("span"), " ", button("Write again", "link", write));
byId("more").addEventListener("click", more);
