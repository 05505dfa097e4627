// One headline that can be edited, with its count, its verdict and what is wrong with it.

import { Failure } from "./api.js";
import * as article from "./article.js";
import { checksOf, pause } from "./checking.js";
import { button, changed, element, speak } from "./dom.js";
import { Evidence } from "./evidence.js";
import { MarkedField } from "./field.js";
import * as settings from "./settings.js";
import { inUnits, lengthOf } from "./spans.js";
import { codeOf, counted, explained } from "./wording.js";

const VERDICTS = {
  supported: "Supported",
  doubtful: "Doubtful",
  unsupported: "Not supported",
  pending: "Checking…",
  failed: "Not checked",
  none: "",
};
// The writer's doubts about its own wording. Its other warnings repeat the check.
const WRITER_WARNINGS = ["extracted", "low_confidence", "plain", "reworded", "spliced"];
let made = 0;

export class Row {
  #asking = new AbortController();
  #spoken = "";
  #warnings = [];
  original = null;
  fit = null;

  // `slot` is the server's description of one, with its `name`.
  constructor(label, placeholder = "", slot = null) {
    this.slot = slot;
    this.field = new MarkedField(element("textarea"));
    this.evidence = new Evidence(this.field);
    this.verdict = element("span", "verdict");
    this.count = element("span", "count");
    this.notes = element("ul", "notes");
    this.undo = button("↺", "quiet undo", () => this.replace([0, this.text.length], this.original));
    this.undo.ariaLabel = this.undo.title = "Undo edits";
    this.copier = button("Copy", "quiet", () => this.#copy());
    this.tools = element("span", "tools", this.undo, this.copier);
    const facts = element("div", "facts", this.verdict, this.count, this.tools);
    this.node = element("div", "row", this.field.node, facts, this.notes, this.evidence.quotation);
    this.node.role = "group";
    const described = [this.verdict, this.count, this.notes, this.evidence.quotation];
    const { input } = this.field;
    input.setAttribute("aria-describedby", described.map((part) => (part.id = `part-${++made}`)).join(" "));
    input.placeholder = placeholder;
    this.label = label;
    this.node.addEventListener("click", ({ target }) => [this.node, facts].includes(target) && input.focus());
    input.addEventListener("input", () => this.#edited());
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing && !slot?.lines) event.preventDefault();
    });
  }

  set label(label) {
    this.node.ariaLabel = this.field.input.ariaLabel = label;
  }

  get text() {
    return this.field.text;
  }

  get isEdited() {
    return this.text !== (this.original ?? "");
  }

  saved() {
    return { text: this.text, original: this.original, warnings: this.#warnings };
  }

  // `check` is the text's against the article as it now is. Without one, the server is asked.
  restore({ text = "", original = null, warnings = [] } = {}, check = null) {
    [this.field.text, this.original] = [text, original];
    this.#warnings = warnings.filter((warning) => WRITER_WARNINGS.includes(codeOf(warning)));
    if (!check) return void this.recheck();
    this.#forget();
    this.#show(check, true);
  }

  // As if it were typed, so that Ctrl+Z takes it back.
  replace(span, text) {
    this.field.input.focus();
    this.field.input.setSelectionRange(...span);
    document.execCommand("insertText", false, text);
  }

  remove() {
    this.#forget();
    this.node.remove();
  }

  // The old verdict goes at once. `patiently` asks for the new one only after a pause in the changes.
  async recheck(patiently = false) {
    const signal = this.#forget();
    if (!this.text.trim()) return this.#showVerdict("none", []);
    const pair = { article: article.text(), headline: this.text };
    if (this.slot) Object.assign(pair, { slots: [this.slot.name], keyword: settings.keyword() });
    try {
      if (patiently) await pause();
      for await (const [check, isFinal] of checksOf(pair, settings.phrases("ban"), signal)) this.#show(check, isFinal);
    } catch (failure) {
      if (signal.aborted) return;
      if (!(failure instanceof Failure)) throw failure;
      const again = button("Check again", "link", () => (this.field.input.focus(), this.recheck()));
      this.#showVerdict("failed", [element("li", "style", failure.message, " ", again)]);
    }
  }

  showCount() {
    const [length, limit] = [lengthOf(this.text), this.slot ? this.slot.max_chars : settings.limit()];
    const over = limit ? length - limit : 0;
    const parts = [limit ? `${length} / ${limit}` : `${length}`, element("span", "unseen", " characters")];
    this.count.replaceChildren(...parts, over > 0 ? `, ${over} over` : "");
    this.count.classList.toggle("over", over > 0);
    this.count.style.setProperty("--share", limit ? Math.min(1, length / limit) : 0);
    this.count.classList.toggle("limited", Boolean(limit));
    this.field.mark({ overrun: over > 0 ? [inUnits(this.text)([limit, length])] : [] });
  }

  #edited() {
    const { input } = this.field;
    if (!this.slot?.lines && this.text.includes("\n")) {
      const caret = input.selectionStart;
      this.field.text = this.text.replaceAll("\n", " ");
      input.setSelectionRange(caret, caret);
    }
    this.recheck();
    changed();
  }

  // The notes keep their room, out of sight, so that the page doesn't jump at every key.
  #forget() {
    this.#asking.abort();
    this.#asking = new AbortController();
    this.evidence.forget();
    this.field.mark({ doubt: [], breach: [] });
    this.#setFit(null);
    this.#setVerdict("pending");
    this.notes.classList.add("waiting");
    this.undo.hidden = this.original === null || !this.isEdited;
    this.copier.textContent = "Copy";
    this.copier.hidden = !this.text;
    this.showCount();
    return this.#asking.signal;
  }

  #show(check, isFinal) {
    const inText = inUnits(this.text);
    const [doubt, breach] = [check.problems, check.breaches].map((all) => all.map(({ span }) => inText(span)));
    this.field.mark({ doubt, breach });
    this.#setFit(check.fits[this.slot?.name] ?? null);
    this.evidence.set(check.evidence);
    this.#showVerdict(isFinal ? check.verdict : "pending", [
      ...check.problems.map(({ message }) => element("li", "truth", message)),
      ...check.breaches.map((each, index) => this.#breachNote(each, breach[index])),
      ...(this.fit?.problems ?? []).map(({ message }) => element("li", "style", message)),
      ...(this.isEdited ? [] : this.#warnings).map((warning) => element("li", "", explained(warning))),
    ]);
  }

  #breachNote({ message, fix }, span) {
    if (fix === null) return element("li", "style", message);
    return element("li", "style", message, " ", button(`Use “${fix}”`, "link", () => this.replace(span, fix)));
  }

  #showVerdict(verdict, notes) {
    this.#setVerdict(verdict);
    this.notes.replaceChildren(...notes);
    this.notes.classList.remove("waiting");
    if (verdict === "pending") return;
    // Said only when it changes, or a screen reader would talk over every key.
    const saying = [VERDICTS[verdict], ...notes.map((note) => note.textContent)].join(". ");
    if (saying !== this.#spoken && document.activeElement === this.field.input) speak(saying);
    this.#spoken = saying;
  }

  #setVerdict(verdict) {
    this.node.dataset.verdict = verdict;
    this.verdict.textContent = VERDICTS[verdict];
  }

  #setFit(fit) {
    this.fit = fit;
    this.node.dispatchEvent(new Event("fit"));
  }

  async #copy() {
    const lines = this.fit?.lines.join(" ") === this.text ? this.fit.lines : [this.text];
    try {
      await navigator.clipboard.writeText(lines.join("\n"));
      this.copier.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from pages on plain HTTP, unless they are on the same machine.
      this.field.input.focus();
      this.field.input.select();
      this.copier.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    }
    speak(`${this.copier.textContent}: ${counted(lengthOf(this.text), "character")}.`);
  }
}
