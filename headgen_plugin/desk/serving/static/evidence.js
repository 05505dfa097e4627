// What a headline rests on: its sentences in the article, and the place of the word that the editor points at.

import { post, QUICK_SECONDS } from "./api.js";
import * as article from "./article.js";
import { element, speak } from "./dom.js";
import { inUnits } from "./spans.js";

const CARET_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End"];
let shown = null;

function told(ours, theirs) {
  if (!theirs) return `“${ours}” has no place of its own in the article.`;
  return `“${ours}” is in the article${ours.toLowerCase() === theirs.toLowerCase() ? "" : ` as “${theirs}”`}.`;
}

export class Evidence {
  #sentences = [];
  #words = null;
  #asking = new AbortController();
  #pointed = null;

  // `quotation` repeats the evidence beneath the headline, for a screen too small to show the article beside it.
  constructor(field) {
    this.field = field;
    this.quotation = element("blockquote", "quotation");
    this.quotation.dir = "auto";
    const { input } = field;
    const atCaret = () => this.#point(() => input.selectionStart, true);
    input.addEventListener("focus", () => this.#show());
    input.addEventListener("click", atCaret);
    input.addEventListener("keyup", (event) => CARET_KEYS.includes(event.key) && atCaret());
    input.addEventListener("pointermove", ({ clientX, clientY, pointerType }) => {
      if (pointerType === "mouse") this.#point(() => field.offsetAt(clientX, clientY), false);
    });
  }

  // For when the headline or the article has changed.
  forget() {
    this.#asking.abort();
    this.#asking = new AbortController();
    [this.#sentences, this.#words, this.#pointed] = [[], null, null];
    this.field.mark({ word: [], pointed: [] });
    this.quotation.classList.add("waiting");
    if (shown === this) article.light();
  }

  // `sentences` are a check's evidence. While the editor is elsewhere, the article doesn't move.
  set(sentences) {
    this.#sentences = sentences.map(inUnits(article.text()));
    if (document.activeElement === this.field.input && !this.#pointed) this.#show();
  }

  // A failure is told by the verdict beside it, and the next pointing asks again.
  #placedWords() {
    const [text, headline, { signal }] = [article.text(), this.field.text, this.#asking];
    if (!headline.trim()) return Promise.resolve([]);
    this.#words ??= post("v1/evidence", { article: text, headlines: [headline] }, signal, QUICK_SECONDS).then(
      ([{ words }]) => {
        const [inText, inHeadline] = [inUnits(text), inUnits(headline)];
        return words.map(({ span, place, sentence }) => ({
          span: inHeadline(span),
          place: inText(place),
          sentence: inText(sentence),
        }));
      },
      () => {
        if (!signal.aborted) this.#words = null;
        return [];
      },
    );
    return this.#words;
  }

  async #show() {
    const { signal } = this.#asking;
    this.#pointed = null;
    const words = await this.#placedWords();
    if (signal.aborted || this.#pointed || document.activeElement !== this.field.input) return;
    const share = ([start]) => words.filter((word) => word.sentence?.[0] === start).length;
    const [closest] = this.#sentences.toSorted((a, b) => share(b) - share(a));
    this.#light(words);
    this.#quote(closest);
    if (closest) article.scrollTo(closest);
  }

  async #point(offset, aloud) {
    const { signal } = this.#asking;
    const words = await this.#placedWords();
    if (signal.aborted) return;
    this.field.mark({ word: words.map((word) => word.span) });
    const at = offset();
    const word = words.findLast(({ span }) => at !== null && span[0] <= at && at <= span[1]);
    if (!word || (word === this.#pointed && shown === this)) return;
    const [ours, text] = [this.field.text.slice(...word.span), article.text()];
    const saying = told(ours, word.place && text.slice(...word.place));
    this.#light(words, word, saying);
    if (word.place) article.scrollTo(word.place);
    this.#quote(word.sentence ?? word.place, word.place, saying);
    if (aloud) speak(`${saying} ${word.sentence ? text.slice(...word.sentence) : ""}`);
  }

  #light(words, word = null, saying = undefined) {
    if (shown !== this) shown?.field.mark({ pointed: [] });
    shown = this;
    this.#pointed = word;
    this.field.mark({ pointed: word ? [word.span] : [] });
    const found = words.map(({ place }) => place).filter(Boolean);
    article.light({ evidence: this.#sentences, found, pointed: word?.place ? [word.place] : [] }, saying);
  }

  #quote(span, place = null, otherwise = "") {
    if (document.activeElement !== this.field.input) return;
    const text = article.text();
    for (const other of document.querySelectorAll(".quotation")) other.replaceChildren();
    this.quotation.classList.remove("waiting");
    if (!span) return this.quotation.append(otherwise);
    if (!place) return this.quotation.append(text.slice(...span));
    const mark = element("mark", "pointed", text.slice(...place));
    this.quotation.append(text.slice(span[0], place[0]), mark, text.slice(place[1], span[1]));
  }
}
