const QUESTIONS = ["readability", "relevance"];
const RETRY_MILLISECONDS = 2000;
const byId = (id) => document.getElementById(id);
const unsaved = [];
let token, articles, current;

function say(text, failed = false) {
  byId("status").textContent = text;
  byId("status").classList.toggle("failed", failed);
}

async function call(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method, headers, body: body && JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response.status === 204 ? null : response.json();
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const isDone = (article) => article.headlines.every((headline) => QUESTIONS.every((question) => headline[question]));

function sayProgress(prefix = "") {
  const done = articles.filter(isDone).length;
  say(prefix + (done === articles.length ? "All rated. Thank you." : `${done} of ${articles.length} articles rated.`));
}

// One at a time and in order, so that a changed answer can't be overtaken by the one that it replaces.
async function save(rating) {
  articles[rating.article].headlines[rating.headline][rating.question] = rating.score;
  if (unsaved.push(rating) > 1) return;
  say("Saving…");
  while (unsaved.length) {
    try {
      await call("PUT", `raters/${token}/answer`, unsaved[0]);
      unsaved.shift();
    } catch (error) {
      say(`Not saved yet. Keep this page open while it tries again. (${error.message})`, true);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
  sayProgress("Saved. ");
}

function scale(headline, index, question) {
  const article = current;
  const choices = Array.from({ length: 10 }, (_, place) => {
    const score = place + 1;
    const input = element("input", { type: "radio", name: `${question}-${index}`, checked: headline[question] === score });
    input.addEventListener("change", () => save({ article, headline: index, question, score }));
    return element("label", {}, input, String(score));
  });
  const ariaLabel = `${question} of: ${headline.text}`;
  return element("div", { role: "radiogroup", ariaLabel }, element("span", {}, question), ...choices);
}

const scales = () => [...document.querySelectorAll("[role=radiogroup]")];

function focusOn(group) {
  (group ? (group.querySelector(":checked") ?? group.querySelector("input")) : byId("next")).focus();
}

function show(index) {
  current = index;
  byId("place").textContent = `Article ${index + 1} of ${articles.length}`;
  byId("text").textContent = articles[index].text;
  byId("headlines").replaceChildren(
    ...articles[index].headlines.map((headline, place) => {
      const title = element("h3", { dir: "auto" }, headline.text);
      return element("li", {}, title, ...QUESTIONS.map((question) => scale(headline, place, question)));
    }),
  );
  byId("previous").disabled = index === 0;
  focusOn(scales().find((group) => !group.querySelector(":checked")) ?? scales()[0]);
  document.querySelector("article").scrollTop = 0;
}

const firstUnfinished = () => Math.max(articles.findIndex((article) => !isDone(article)), 0);

async function resume(known) {
  const sheet = await call("GET", `raters/${encodeURIComponent(known)}`);
  [token, articles] = [known, sheet.articles];
  localStorage.setItem("rater", token);
  history.replaceState(null, "", `#${token}`);
  byId("who").textContent = sheet.name;
  [byId("join").hidden, byId("sheet").hidden] = [true, false];
  sayProgress();
  show(firstUnfinished());
}

function askName(error) {
  if (error) say(error.message, true);
  byId("join").hidden = false;
  byId("name").focus();
}

byId("join").addEventListener("submit", (event) => {
  event.preventDefault();
  call("POST", "raters", { name: byId("name").value })
    .then((joined) => resume(joined.token))
    .catch(askName);
});
byId("headlines").addEventListener("keydown", (event) => {
  if (!/^\d$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const group = event.target.closest("[role=radiogroup]");
  group.querySelectorAll("input")[(Number(event.key) + 9) % 10].click();
  focusOn(scales()[scales().indexOf(group) + 1]);
});
byId("next").addEventListener("click", () => show(current + 1 < articles.length ? current + 1 : firstUnfinished()));
byId("previous").addEventListener("click", () => show(current - 1));
byId("leave").addEventListener("click", () => localStorage.removeItem("rater"));
addEventListener("hashchange", () => location.reload());
addEventListener("beforeunload", (event) => unsaved.length && event.preventDefault());

const known = location.hash.slice(1) || localStorage.getItem("rater");
if (known) resume(known).catch(askName);
else askName();
