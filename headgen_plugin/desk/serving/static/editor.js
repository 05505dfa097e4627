// The editor's page: what its parts tell each other, and the work as a whole.

import { desk } from "./api.js";
import * as article from "./article.js";
import { byId, changed } from "./dom.js";
import * as files from "./files.js";
import { complain, notify } from "./notice.js";
import { Row } from "./row.js";
import * as settings from "./settings.js";
import * as slots from "./slots.js";
import * as storage from "./storage.js";
import * as suggestions from "./suggestions.js";

const yours = new Row("Your headline", "Type your own, and it is checked as you go.");
const rows = () => [...suggestions.rows, ...slots.rows(), yours];
let couldSave = true;

const saved = () => ({
  key: byId("key").value,
  settings: settings.saved(),
  article: article.saved(),
  yours: yours.saved(),
  suggestions: suggestions.saved(),
  slots: slots.saved(),
});

// A part that `work` lacks starts afresh.
function restore(work) {
  byId("key").value = work.key ?? "";
  if (work.key) byId("key-field").hidden = false;
  settings.restore(work.settings);
  article.restore(work.article);
  suggestions.restore(work.suggestions);
  slots.restore(work.slots);
  yours.restore(work.yours);
}

// Nothing asks "Are you sure?", so whatever replaces the work can be undone.
function replaceWork(work, saying) {
  const before = saved();
  restore(work);
  changed();
  const undo = () => {
    restore(before);
    changed();
  };
  notify(saying, ["Undo", undo]);
}

function startArticle({ article: text = "", headline = "" }, saying) {
  const kept = { key: byId("key").value, settings: { ...settings.saved(), require: "", keyword: "" } };
  replaceWork({ ...kept, article: { text, passage: [] }, yours: { text: headline, original: headline || null } }, saying);
}

function writeFromSelection(adding) {
  if (article.chooseSelection(adding)) suggestions.write();
  else notify("Select the sentences to write from in the article first.");
}

function connect() {
  desk().catch((failure) => complain(failure, connect));
}

document.addEventListener("work", () => {
  suggestions.refresh();
  slots.refresh();
  const couldBefore = couldSave;
  couldSave = storage.save(saved());
  if (couldBefore && !couldSave) notify("This browser won't save your work, so a reload would lose it.", null, "error");
});
document.addEventListener("desk", ({ detail: { model, checker, style, slots: offered } }) => {
  const parts = [model && `Writer: ${model}`, `Checker: ${checker}`, style.name && `House style: ${style.name}`];
  byId("about").textContent = parts.filter(Boolean).join(" · ");
  if (style.case !== "model") byId("case").options[0].text = "House style";
  slots.build(offered);
  rows().filter((row) => row.node.dataset.verdict === "failed").forEach((row) => row.recheck());
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (byId("slots").contains(event.target)) slots.fill();
  else suggestions.write();
});

const REACTIONS = {
  article: () => rows().forEach((row) => row.recheck(true)),
  ban: () => rows().forEach((row) => row.recheck(true)),
  keyword: () => slots.rows().forEach((row) => row.recheck(true)),
  limit: () => rows().forEach((row) => row.showCount()),
  case: () => {},
  require: () => {},
  key: () => {},
};
for (const [id, react] of Object.entries(REACTIONS)) byId(id).addEventListener("input", () => (react(), changed()));

byId("key").addEventListener("change", () => desk().catch((failure) => notify(failure.message, null, "error")));
byId("settings").addEventListener("submit", (event) => {
  event.preventDefault();
  suggestions.write();
});
byId("choose").addEventListener("click", () => writeFromSelection(false));
byId("add").addEventListener("click", () => writeFromSelection(true));
byId("whole").addEventListener("click", () => {
  byId("choose").focus();
  article.setPassage([]);
  suggestions.write();
});
byId("new").addEventListener("click", () => {
  files.forget();
  startArticle({}, "Started a new article, with the same settings.");
  byId("article").focus();
});
byId("clear").addEventListener("click", () => {
  files.forget();
  replaceWork({}, "Your work, settings and key are cleared from this browser.");
  storage.erase();
});
files.listen(suggestions.job, startArticle);

byId("yours").append(yours.node);
restore(storage.load() ?? {});
if (!article.text()) byId("article").focus();
connect();
