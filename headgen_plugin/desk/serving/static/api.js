// Requests to the server. Each one ends, and its failure is a `Failure` whose message is for an editor.

import { byId } from "./dom.js";
import { refusal } from "./wording.js";

export const QUICK_SECONDS = 30;
export const SLOW_SECONDS = 120;

// `field` is the id of what to change. Without one, `passing` says whether trying again may help.
export class Failure extends Error {
  constructor(message, { field = null, passing = false } = {}) {
    super(message);
    Object.assign(this, { field, passing });
  }
}

// Half of a surrogate pair isn't text to the server. Its replacement is as long, so spans hold.
const wellFormed = (name, value) => (typeof value === "string" ? value.toWellFormed() : value);

export async function post(path, body, signal, seconds) {
  const options = { method: "POST", body: JSON.stringify(body, wellFormed), signal };
  return (await send(path, "application/json", options, seconds)).results;
}

export function upload(file, encoding, signal) {
  const path = `v1/articles?${new URLSearchParams({ name: file.name, encoding })}`;
  return send(path, "application/octet-stream", { method: "POST", body: file, signal }, SLOW_SECONDS);
}

let described = null;

// The server's model, checker, house style and slots. It is asked until it has answered.
export function desk() {
  described ??= send("v1/desk", null, {}, QUICK_SECONDS).then(
    (answer) => {
      document.dispatchEvent(new CustomEvent("desk", { detail: answer }));
      return answer;
    },
    (failure) => {
      described = null;
      throw failure;
    },
  );
  return described;
}

async function send(path, type, options, seconds) {
  const key = byId("key").value.trim();
  if (/[^!-~]/.test(key)) throw new Failure("An API key has only plain letters, digits and signs.", { field: "key" });
  const headers = { ...(type && { "Content-Type": type }), ...(key && { Authorization: `Bearer ${key}` }) };
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), seconds * 1000);
  const signal = AbortSignal.any([late.signal, options.signal ?? late.signal]);
  let response, text;
  try {
    response = await fetch(path, { ...options, headers, signal });
    text = await response.text();
  } catch {
    const what = late.signal.aborted ? `didn't answer in ${seconds} seconds` : "can't be reached";
    throw new Failure(`The server ${what}. Your work is still here.`, { passing: true });
  } finally {
    clearTimeout(timer);
  }
  return answerOf(response, text, key);
}

function answerOf({ ok, status }, text, key) {
  if (status === 401) {
    byId("key-field").hidden = false;
    throw new Failure(key ? "That API key is wrong." : "This server needs an API key.", { field: "key" });
  }
  let answer = null;
  try {
    answer = JSON.parse(text);
  } catch {
    // A proxy answers with a page of its own.
  }
  if (ok && answer) return answer;
  if (typeof answer?.detail !== "string") {
    throw new Failure(`The server failed (${status}). Your work is still here.`, { passing: true });
  }
  const { message, field } = refusal(answer.detail);
  throw new Failure(message, { field, passing: ![413, 422].includes(status) });
}
