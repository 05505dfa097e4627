// One rater's way through the articles, to the end screen.

import { byId, choice } from "./dom.js";
import * as outbox from "./outbox.js";
import { QUESTIONS, drawScales, pointAtMissing, showScores } from "./scales.js";
import { showScreen } from "./screens.js";
import { tab } from "./storage.js";
import { screenChanged } from "./taps.js";

// `current` is an article's place, or their number at the end screen. `token` is null while nobody is rating.
let token = null;
let sheet, current, hasRated;

const scoresOf = (article) => article.headlines.flatMap((headline) => QUESTIONS.map((question) => headline[question]));
const missingIn = (article) => scoresOf(article).filter((score) => !score).length;
const isDone = (article) => !missingIn(article);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const isRating = () => token !== null;
export const progressOf = ({ articles }) => `${articles.filter(isDone).length} of ${counted(articles.length, "article")} rated.`;

// Opens the article at `place`, or else the first that is unfinished.
export function startRating(ratersToken, ratersSheet, place) {
  [token, sheet, hasRated] = [ratersToken, ratersSheet, false];
  history.replaceState(null, "", `#${token}`);
  byId("who").textContent = sheet.name;
  byId("rater").hidden = byId("progress").hidden = false;
  const unfinished = sheet.articles.findIndex((article) => !isDone(article));
  show(place ?? (unfinished < 0 ? sheet.articles.length : unfinished));
}

export function stopRating() {
  token = null;
  tab.remove("place");
  history.replaceState(null, "", location.pathname);
  byId("rater").hidden = byId("progress").hidden = true;
  Object.assign(byId("status"), { textContent: "", className: "" });
}

function show(place) {
  current = place;
  tab.set("place", { token, place });
  report();
  const { articles } = sheet;
  if (place === articles.length) {
    listUnfinished();
    return showScreen("end");
  }
  byId("place").textContent = `Article ${place + 1} of ${articles.length}`;
  byId("text").textContent = articles[place].text;
  byId("previous").disabled = place === 0;
  byId("next").textContent = place + 1 < articles.length ? "Next article" : "Finish";
  drawScales(() => sheet.articles[place], rate);
  showScreen("sheet");
  document.querySelector("article").scrollTop = 0;
}

function go(place) {
  show(place);
  refresh();
}

function rate(headline, question, score) {
  hasRated = true;
  outbox.post(token, sheet, { article: current, headline, question, score });
}

function listUnfinished() {
  const items = sheet.articles.flatMap((article, place) => {
    const note = `${counted(missingIn(article), "score")} missing`;
    return isDone(article) ? [] : [choice(`Article ${place + 1}`, note, () => go(place))];
  });
  byId("unfinished").replaceChildren(...items);
}

// Says how far the rater is, and never that a score is saved before the server has said so.
function report() {
  if (!isRating()) return;
  const isWaiting = outbox.waiting(token) > 0;
  const failure = isWaiting && outbox.failures.get(token);
  const done = sheet.articles.filter(isDone).length;
  let status = (hasRated ? "Saved. " : "") + progressOf(sheet);
  if (isWaiting) status = failure ? `Not saved yet. ${failure} Keep this page open: it is trying again.` : "Saving…";
  // Writing the same words again would have a screen reader repeat them at every attempt.
  if (byId("status").textContent !== status) byId("status").textContent = status;
  byId("status").className = failure ? "failed" : "";
  Object.assign(byId("progress"), { max: sheet.articles.length, value: done });
  [byId("outcome").textContent, byId("advice").textContent] = ending(sheet.articles.length - done, isWaiting);
}

function ending(left, isWaiting) {
  if (left) return [`${counted(left, "article")} left to rate`, "Go on now, or come back later at this page's address."];
  if (isWaiting) return ["Nearly done", "Your last scores are still on their way. Keep this page open."];
  return ["All rated. Thank you!", "Your scores are saved, and you can close this page."];
}

// Takes in what was rated in another tab, or on another device.
async function refresh() {
  const asked = token;
  if (!isRating() || document.hidden) return;
  // Without the server, the sheet that is here will do, and a score that can't be saved says so itself.
  const fresh = await outbox.loadSheet(asked).catch(() => sheet);
  if (token !== asked || JSON.stringify(fresh) === JSON.stringify(sheet)) return;
  sheet = fresh;
  if (current < sheet.articles.length) showScores();
  else listUnfinished();
  report();
}

function next() {
  const article = sheet.articles[current];
  if (isDone(article) || !scoresOf(article).some(Boolean)) return go(current + 1);
  byId("missing").textContent = `${counted(missingIn(article), "score")} missing`;
  byId("prompt").showModal();
  screenChanged();
}

byId("next").addEventListener("click", next);
byId("previous").addEventListener("click", () => go(current - 1));
byId("skip").addEventListener("click", () => go(current + 1));
byId("review").addEventListener("click", () => go(0));
byId("stay").addEventListener("click", () => {
  byId("prompt").close();
  pointAtMissing();
  screenChanged();
});
outbox.events.addEventListener("change", report);
addEventListener("focus", refresh);
document.addEventListener("visibilitychange", refresh);
