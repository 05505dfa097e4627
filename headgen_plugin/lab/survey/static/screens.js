// The page shows one screen at a time.

import { byId } from "./dom.js";
import { screenChanged } from "./taps.js";

history.scrollRestoration = "manual";

// A screen opens at its top, with the focus on its heading, where a screen reader then starts.
export function showScreen(id) {
  byId("prompt").close();
  for (const screen of document.querySelector("main").children) screen.hidden = screen.id !== id;
  const heading = byId(id).querySelector("h2");
  heading.focus({ preventScroll: true });
  document.title = `${heading.textContent} · Headline survey`;
  scrollTo(0, 0);
  screenChanged();
}

// Runs `load` behind the loading screen, and offers to run it again if it fails.
export async function whileLoading(load) {
  showScreen("loading");
  try {
    await load();
  } catch (failure) {
    byId("cause").textContent = failure.message;
    byId("retry").onclick = () => whileLoading(load);
    showScreen("trouble");
  }
}
