// Finding out who is rating. Only a reload goes on without asking, since a browser may be shared.

import { join } from "./api.js";
import { byId, choice } from "./dom.js";
import { loadSheet } from "./outbox.js";
import { isRating, progressOf, startRating, stopRating } from "./rating.js";
import { showScreen, whileLoading } from "./screens.js";
import { browser, secret, tab } from "./storage.js";

const AWAY_MILLISECONDS = 30 * 60_000;

// "rater" is where earlier releases kept the browser's one token.
const remembered = () => [...(browser.get("raters") ?? []), browser.text("rater")].filter(Boolean);
const remember = (token) => browser.set("raters", [...new Set([token, ...remembered()])]);
const noteActivity = () => tab.set("active", Date.now());
const wasAway = () => Date.now() - tab.get("active") > AWAY_MILLISECONDS;

// Null for a token of another survey, which may have been served at the same address.
const sheetIfAny = (token) => loadSheet(token).catch((failure) => (failure.status === 404 ? null : Promise.reject(failure)));

async function enter(token, place) {
  const sheet = await sheetIfAny(token);
  if (!sheet) return askWho(token);
  remember(token);
  noteActivity();
  startRating(token, sheet, place);
}

// `linked` is the token in the page's address, if it has one.
async function askWho(linked) {
  const tokens = [...new Set([linked, ...remembered()])].filter(Boolean);
  const sheets = await Promise.all(tokens.map(sheetIfAny));
  const items = tokens.flatMap((token, place) => {
    const [sheet, resume] = [sheets[place], () => whileLoading(() => enter(token))];
    return sheet ? [choice(`Continue as ${sheet.name}`, progressOf(sheet), resume)] : [];
  });
  byId("known").replaceChildren(...items);
  byId("name").value = "";
  showScreen("welcome");
  refuse(linked && !sheets[0] ? "This link isn't one of this survey's. Check it, or give your name to start." : "");
  if (!items.length) byId("name").focus();
}

function refuse(message) {
  byId("refusal").textContent = message;
  if (message) byId("refusal").scrollIntoView({ block: "nearest" });
}

function setJoining(isJoining) {
  byId("start").setAttribute("aria-disabled", isJoining);
  byId("start").textContent = isJoining ? "Starting…" : "Start";
  byId("known").inert = isJoining;
}

async function start(event) {
  event.preventDefault();
  if (byId("known").inert) return;
  setJoining(true);
  refuse("");
  try {
    // The secret is kept until a reply comes, so that asking again gives the same rater, even after a reload.
    const token = await join(byId("name").value, secret("joining"));
    remember(token);
    browser.remove("joining");
    whileLoading(() => enter(token));
  } catch (failure) {
    byId("name").focus();
    refuse(failure.status === 422 ? failure.message : `${failure.message} Press Start to try again.`);
  } finally {
    setJoining(false);
  }
}

function leave() {
  stopRating();
  whileLoading(askWho);
}

// Whoever finds the page open may not be the one who left it.
function leaveIfAway() {
  if (isRating() && wasAway()) leave();
}

byId("join").addEventListener("submit", start);
byId("leave").addEventListener("click", leave);
for (const type of ["click", "keydown"]) addEventListener(type, noteActivity);
setInterval(leaveIfAway, 10_000);
document.addEventListener("visibilitychange", leaveIfAway);
addEventListener("hashchange", () => location.reload());

const linked = location.hash.slice(1);
const before = tab.get("place");
whileLoading(() => (before?.token === linked && !wasAway() ? enter(linked, before.place) : askWho(linked)));
