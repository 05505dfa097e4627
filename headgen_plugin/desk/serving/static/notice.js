// The one message at the top of the window, which is in view however the page is scrolled.

import { byId } from "./dom.js";

let action = null;
let returnTo = null;

// `offer` is a button's label and what it does.
export function notify(message, offer = null, kind = "news") {
  byId("notice").className = kind;
  byId("notice").hidden = false;
  byId("notice-text").textContent = message;
  byId("notice-action").hidden = !offer;
  [byId("notice-action").textContent, action] = offer ?? ["", null];
  returnTo = document.activeElement;
}

export function complain(failure, retry) {
  notify(failure.message, failure.passing ? ["Try again", retry] : null, "error");
  if (!failure.field) return;
  const field = byId(failure.field);
  field.ariaInvalid = "true";
  const mended = () => {
    field.ariaInvalid = null;
    if (byId("notice-text").textContent === failure.message) dismiss();
  };
  field.addEventListener("input", mended, { once: true });
  field.focus();
}

export function dismiss() {
  if (byId("notice").contains(document.activeElement)) returnTo?.focus();
  byId("notice").hidden = true;
  byId("notice-text").textContent = "";
  action = null;
}

byId("notice-close").addEventListener("click", dismiss);
byId("notice-action").addEventListener("click", () => {
  const chosen = action;
  dismiss();
  chosen();
});
// Once the editor has typed on, an offer to undo would take that typing with it.
document.addEventListener("input", () => byId("notice").className === "news" && dismiss());
document.addEventListener("keydown", (event) => event.key === "Escape" && dismiss());
