// A headline's verdict as it is typed. The words checker answers at once, and the model once the typing pauses.

import { desk, post, QUICK_SECONDS, SLOW_SECONDS } from "./api.js";

const TYPING_PAUSE = 400;
const waiting = [];
let modelIsBusy = false;

export const pause = (milliseconds = TYPING_PAUSE) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Yields each check with whether it is the last word, and nothing once `signal` is aborted.
export async function* checksOf(pair, ban, signal) {
  const { checker } = await desk();
  const ask = async (kind, seconds) => {
    const [check] = await post("v1/checks", { articles: [pair], ban, checker: kind }, signal, seconds);
    signal.throwIfAborted();
    return check;
  };
  yield [await ask("words", QUICK_SECONDS), checker === "words"];
  if (checker === "words") return;
  await pause();
  yield [await inTurn(() => ask("model", SLOW_SECONDS)), true];
}

// A browser opens few connections to a server, and slow checks mustn't take them all. The newest goes first, since it
// is the one that the editor is looking at.
async function inTurn(work) {
  if (modelIsBusy) await new Promise((resolve) => waiting.push(resolve));
  modelIsBusy = true;
  try {
    return await work();
  } finally {
    modelIsBusy = waiting.length > 0;
    waiting.pop()?.();
  }
}
