// An article's headlines, each with a scale per question, and the keys that work them.

import { byId, element } from "./dom.js";

const ASKED = {
  readability: ["Readability", "Fluent and grammatical?"],
  relevance: ["Relevance", "The main news, and true?"],
};
export const QUESTIONS = Object.keys(ASKED);
const BEST = 10;
// Each has its `group` element, its `score()`, and `give(score)`.
let scales = [];
// The scale that got the last key, if that was a digit. The focus has moved on, but a 0 or Backspace is still for it.
let typed = null;

// `rate(place, question, score)` must put the score on `article()`.
export function drawScales(article, rate) {
  [scales, typed] = [[], null];
  const items = article().headlines.map((headline, place) => {
    const questions = QUESTIONS.map((question) => {
      const scale = {
        score: () => article().headlines[place][question],
        give: (score) => {
          rate(place, question, score);
          showScores();
        },
      };
      scales.push(scale);
      return drawQuestion(scale, `${question}-${place}`, ...ASKED[question], headline.text || "(no headline)");
    });
    return element("li", {}, element("h3", { dir: "auto" }, headline.text), ...questions);
  });
  byId("headlines").replaceChildren(...items);
  byId("headlines").classList.remove("prompted");
  showScores();
}

function drawQuestion(scale, name, title, hint, headline) {
  const choices = Array.from({ length: BEST }, (_, place) => {
    // Not "change": the checked score must be sent too, since another tab may have replaced it.
    const input = element("input", { type: "radio", name, value: place + 1, onclick: () => scale.give(place + 1) });
    return element("label", {}, input, String(place + 1));
  });
  const label = `${title} of: ${headline}`;
  scale.group = element("div", { className: "scale", tabIndex: -1 }, ...choices);
  const attributes = { role: "radiogroup", "aria-label": label, "aria-describedby": name };
  for (const pair of Object.entries(attributes)) scale.group.setAttribute(...pair);
  const clear = element("button", { className: "link", ariaLabel: `Clear ${label}` }, "Clear");
  clear.addEventListener("click", () => {
    scale.give(null);
    scale.group.focus({ preventScroll: true });
  });
  const words = element("span", {}, element("b", {}, title), " ", element("span", { id: name }, hint));
  return element("div", { className: "question" }, element("div", { className: "asked" }, words, clear), scale.group);
}

export function showScores() {
  for (const scale of scales) {
    for (const input of scale.group.querySelectorAll("input")) input.checked = Number(input.value) === scale.score();
  }
}

const firstEmpty = () => scales.find((scale) => !scale.score());

export function pointAtMissing() {
  byId("headlines").classList.add("prompted");
  focusOn(firstEmpty());
  firstEmpty()?.group.scrollIntoView({ block: "center" });
}

// An empty scale takes the focus as a whole. On its first button, a Space meant to scroll would give a 1.
function focusOn(scale) {
  (scale ? (scale.group.querySelector(":checked") ?? scale.group) : byId("next")).focus();
}

function typeDigit(digit, scale, previous) {
  if (digit === 0 && previous?.score() === 1) return previous.give(BEST);
  if (!scale) return;
  scale.give(digit || BEST);
  focusOn(scales[scales.indexOf(scale) + 1]);
  typed = scale;
}

// Says whether the key was one of a scale's. Up and Down, which people press to scroll, change no score.
function press({ key, target }, scale) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const place = scales.indexOf(scale);
  if (key === "ArrowUp") focusOn(scales[Math.max(place - 1, 0)]);
  else if (key === "ArrowDown") focusOn(scales[place + 1]);
  else {
    if (step) scale.give(Math.min(Math.max((scale.score() ?? 0) + step, 1), BEST));
    else if (key === "Delete" || key === "Backspace") scale.give(null);
    else if (key === " " && target.type === "radio") scale.give(Number(target.value));
    else return false;
    focusOn(scale);
  }
  return true;
}

addEventListener("keydown", (event) => {
  // Some keyboards need Shift for a digit.
  const isForBrowser = event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift";
  if (byId("sheet").hidden || byId("prompt").open || isForBrowser) return;
  const isDigit = /^\d$/.test(event.key);
  if (isDigit && event.repeat) return;
  const previous = typed;
  typed = null;
  const isUndoing = event.key === "Backspace" && previous;
  const focused = isUndoing ? previous : scales.find((scale) => scale.group.parentNode.contains(event.target));
  // Digits that run past the last question must not fill one that was left empty on purpose.
  if (isDigit) typeDigit(Number(event.key), focused ?? (event.target.closest("nav") ? null : firstEmpty()), previous);
  if (isDigit || (focused && press(event, focused))) event.preventDefault();
});
addEventListener("pointerdown", () => (typed = null));
