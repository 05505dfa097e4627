// Small helpers for the document. Users' text only ever enters it as text nodes, so markup in it stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(label, className, action) {
  const made = element("button", className, label);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

// For screen readers only.
export function speak(text) {
  byId("spoken").textContent = text;
}

// Tells the page that there is something new to save.
export function changed() {
  document.dispatchEvent(new Event("work"));
}
