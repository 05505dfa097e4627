// Ratings on their way to the server. They wait in the browser's storage, so they outlive the page. All tabs share one
// entry per question, so a tab never sends a score that another has replaced.

import { getSheet, putRating } from "./api.js";
import { browser, secret } from "./storage.js";

const RETRY_MILLISECONDS = 2000;
const opened = new Set();
let sending = false;
let retry;

// "change" is sent whenever `waiting` or `failures` may have changed.
export const events = new EventTarget();
// By token, why the last attempt failed.
export const failures = new Map();

const keysOf = (token) => browser.keys().filter((key) => key.startsWith(`unsent ${token} `));
const headlineOf = (sheet, rating) => sheet.articles[rating.article].headlines[rating.headline];
const announce = () => events.dispatchEvent(new Event("change"));

export const waiting = (token) => keysOf(token).length;

// Puts a rating on the sheet and sends it. A score of null takes the answer back.
export function post(token, sheet, rating) {
  const key = `unsent ${token} ${rating.article} ${rating.headline} ${rating.question}`;
  const replaced = [...(browser.get(key)?.replaced ?? []), headlineOf(sheet, rating)[rating.question]];
  // The time keeps the numbers rising even if the storage was too full to keep the last one.
  const serial = Math.max((browser.get("serial") ?? 0) + 1, Date.now());
  browser.set("serial", serial);
  browser.set(key, { rating: { ...rating, sender: secret("sender"), serial }, replaced });
  headlineOf(sheet, rating)[rating.question] = rating.score;
  announce();
  flush();
}

// A rater's sheet, with the ratings that the server doesn't have yet.
export async function loadSheet(token) {
  const state = () => JSON.stringify([browser.get("serial"), keysOf(token).sort()]);
  const before = state();
  const sheet = await getSheet(token);
  // A rating that was sent meanwhile may be neither on this sheet nor in the outbox.
  if (state() !== before) return loadSheet(token);
  for (const key of keysOf(token)) {
    const { rating, replaced } = browser.get(key);
    const headline = headlineOf(sheet, rating);
    // What an earlier visit left unsent gives way to a score that was since given on another device.
    if (opened.has(token) || replaced.includes(headline[rating.question])) headline[rating.question] = rating.score;
    else browser.remove(key);
  }
  opened.add(token);
  flush();
  return sheet;
}

async function flush() {
  if (sending) return;
  sending = true;
  clearTimeout(retry);
  const failed = new Set();
  const nextToken = () => [...opened].find((token) => !failed.has(token) && waiting(token));
  for (let token; (token = nextToken()); announce()) {
    const [key] = keysOf(token);
    try {
      const { rating } = browser.get(key);
      await putRating(token, rating);
      if (browser.get(key)?.rating.serial === rating.serial) browser.remove(key);
      failures.delete(token);
    } catch (failure) {
      failed.add(token);
      failures.set(token, failure.message);
    }
  }
  sending = false;
  if (failed.size) retry = setTimeout(flush, RETRY_MILLISECONDS);
}

addEventListener("online", flush);
// Another tab has added or sent a rating. If it closes first, this one must send it.
addEventListener("storage", () => {
  announce();
  clearTimeout(retry);
  retry = setTimeout(flush, RETRY_MILLISECONDS);
});
addEventListener("beforeunload", (event) => [...opened].some(waiting) && event.preventDefault());
