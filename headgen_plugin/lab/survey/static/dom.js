// Small helpers for the document. Users' text only ever enters it as text nodes, so markup in it stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// An item in a list of buttons, with a line of small print.
export function choice(label, note, onclick) {
  return element("li", {}, element("button", { onclick }, label, " ", element("small", {}, note)));
}
