// The editor's page. Users' text only ever enters the document as text nodes, so markup in it stays text.

const CANDIDATES = 5;
const POINT = "Point at a word of a headline, or reach it with Tab and the arrow keys.";
const LEGENDS = {
  dual: `${POINT} Words light up in yellow, sentences in blue.`,
  joint: `${POINT} Words light up in yellow, sentences in blue.`,
  words: `${POINT} This model attends to the opening's words, and not to sentences.`,
  none: "This model doesn't report what it attends to.",
};

const byId = (id) => document.getElementById(id);
// The server counts code points, and JavaScript's strings count UTF-16 units.
const characters = (text) => Array.from(text);
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

let current = new AbortController();

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// A comma between digits belongs to a number, as in "1,900 staff".
function phrases(id) {
  return byId(id).value.split(/(?<!\d),|,(?!\d)/).map((phrase) => phrase.trim()).filter(Boolean);
}

async function post(path, body, signal) {
  const key = byId("key").value.trim();
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  if (/[^!-~]/.test(key)) throw new Error("An API key has only plain letters, digits and signs. Check it.");
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Error("The server can't be reached. Your article is still here; try again.");
  });
  if (response.status === 401) {
    byId("key-field").hidden = false;
    byId("key").focus();
    throw new Error(key ? "That API key is wrong." : "This server needs an API key. Enter it above.");
  }
  const answer = await response.json().catch(() => ({}));
  if (answer.results) return answer.results;
  throw new Error(answer.detail ? `Refused: ${answer.detail}.` : `The server failed (${response.status}). Try again.`);
}

async function write() {
  current.abort();
  const { signal } = (current = new AbortController());
  const article = byId("article").value.toWellFormed();
  const limit = byId("limit").valueAsNumber || null;
  const options = { max_chars: limit, require: phrases("require"), ban: phrases("ban"), case: byId("case").value };
  byId("error").textContent = "";
  byId("status").textContent = "Writing…";
  byId("results").ariaBusy = "true";
  try {
    const [result] = await post("v1/headlines", { articles: [article], candidates: CANDIDATES, ...options }, signal);
    const headlines = result.candidates.map((candidate) => candidate.text);
    // The headlines are worth showing without their highlights.
    const attentions = await post("v1/attention", { article, headlines, max_chars: limit }, signal).catch((e) => e);
    if (!signal.aborted) show(article, result, attentions, limit);
  } catch (error) {
    if (signal.aborted) return;
    // Headlines of an earlier article mustn't pass for this one's.
    byId("results").hidden = true;
    byId("status").textContent = "";
    byId("error").textContent = error.message;
  } finally {
    if (!signal.aborted) byId("results").ariaBusy = "false";
  }
}

function show(article, result, attentions, limit) {
  const count = result.candidates.length;
  const attention = attentions[0];
  const lit = Boolean(attention) && attention.kind !== "none";
  const light = lit ? showArticle(article, attention) : null;
  const ofFirst = result.candidates[0]?.warnings ?? [];
  byId("notes").replaceChildren(...warnings(result.warnings.filter((warning) => !ofFirst.includes(warning))));
  byId("candidates").replaceChildren(
    ...result.candidates.map((candidate, index) => {
      const headline = lit ? pointable(candidate.text, attentions[index].headline, light) : [candidate.text];
      return candidateRow(candidate, headline, limit);
    }),
  );
  byId("legend").textContent = attention ? LEGENDS[attention.kind] : `No highlights. ${attentions.message}`;
  byId("text").hidden = !lit;
  byId("reading").hidden = !count;
  byId("results").hidden = false;
  byId("status").textContent = count === 1 ? "1 headline" : `${count || "No"} headlines`;
  byId("headlines-title").focus({ preventScroll: true });
  byId("results").scrollIntoView({ block: "nearest" });
}

// Each reads "code: explanation", and the code is for programs.
function warnings(texts) {
  return texts.map((text) => element("li", "", `${capitalised(text.replace(/^\w+: /, ""))}.`));
}

function candidateRow(candidate, parts, limit) {
  const length = characters(candidate.text).length;
  const headline = element("div", "headline", ...parts);
  headline.dir = "auto";
  const count = element("span", "count", limit ? `${length} / ${limit}` : `${length}`);
  count.append(element("span", "unseen", " characters"));
  const copy = element("button", "copy", "Copy");
  copy.ariaLabel = `Copy: ${candidate.text}`;
  copy.addEventListener("click", async () => {
    for (const other of document.querySelectorAll(".copy")) other.textContent = "Copy";
    try {
      await navigator.clipboard.writeText(candidate.text);
      byId("status").textContent = copy.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from pages on plain HTTP, unless they are on the same machine.
      getSelection().selectAllChildren(headline);
      byId("status").textContent = copy.textContent = "Press Ctrl+C";
    }
  });
  return element("li", "", headline, count, copy, element("ul", "warnings", ...warnings(candidate.warnings)));
}

// The text from `start` to `end`, with each of `spans` replaced by what `wrap` makes of it.
function wrapped(letters, [start, end], spans, wrap) {
  const parts = [];
  let at = start;
  spans.forEach(([from, to], index) => {
    if (from < start || from >= end) return;
    const span = [Math.max(from, at), Math.max(Math.min(to, end), at)];
    parts.push(letters.slice(at, span[0]).join(""), wrap(span, index));
    at = span[1];
  });
  return [...parts, letters.slice(at, end).join("")];
}

// A headline is one stop for Tab, and the arrow keys move through its words.
function pointable(text, words, light) {
  const letters = characters(text);
  const nodes = [];
  return wrapped(letters, [0, letters.length], words.map((word) => word.span), (span, index) => {
    const node = (nodes[index] = element("span", "", letters.slice(...span).join("")));
    node.tabIndex = index ? -1 : 0;
    node.addEventListener("pointerenter", () => light(node, words[index]));
    node.addEventListener("focus", () => {
      for (const other of nodes) other.tabIndex = other === node ? 0 : -1;
      light(node, words[index]);
    });
    node.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: nodes.length - 1 }[event.key];
      if (next === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      nodes[next]?.focus();
    });
    return node;
  });
}

// Shows the article, and returns the function that lights it for one word of a headline.
function showArticle(article, attention) {
  const letters = characters(article);
  const whole = [0, letters.length];
  const words = [];
  const sentences = [];
  const word = (span, index) => (words[index] = element("span", "word", letters.slice(...span).join("")));
  const sentence = (span, index) =>
    (sentences[index] = element("span", "sentence", ...wrapped(letters, span, attention.words, word)));
  const [spans, wrap] = attention.sentences.length ? [attention.sentences, sentence] : [attention.words, word];
  const view = byId("text");
  view.replaceChildren(...wrapped(letters, whole, spans, wrap));
  view.scrollTop = 0;

  return (node, weights) => {
    document.querySelector(".chosen")?.classList.remove("chosen");
    node.classList.add("chosen");
    const [topWord, topSentence] = [shade(words, weights.words), shade(sentences, weights.sentences)];
    words.forEach((each, index) => each.classList.toggle("strongest", index === topWord));
    const top = words[topWord];
    if (!top) return;
    if (top.offsetTop < view.scrollTop || top.offsetTop + top.offsetHeight > view.scrollTop + view.clientHeight) {
      view.scrollTop = top.offsetTop - view.clientHeight / 3;
    }
    const also = topSentence < 0 ? "" : `, and sentence ${topSentence + 1}`;
    byId("spoken").textContent = `Attended most to “${top.textContent}”${also}.`;
  };
}

// Lights each node by its share of the largest weight, and returns the index of that one.
function shade(nodes, weights) {
  const most = Math.max(...weights);
  nodes.forEach((node, index) => node.style.setProperty("--light", most ? weights[index] / most : 0));
  return weights.indexOf(most);
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  write();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    byId("form").requestSubmit();
  }
});
