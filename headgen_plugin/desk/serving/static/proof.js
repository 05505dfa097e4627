// A print headline as it will sit in its column. Each line is drawn at the width that the server measured.

const COLUMN = 100;
const LETTER = 0.54; // An average letter's width in a bold serif face, in ems.
const MARGIN = 17; // For the widths, in figures.

function drawn(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const rounded = (width) => Number(width.toFixed(1));

export function proof({ lines, widths, line_width: room, unit }, wanted) {
  const shares = widths.map((width) => (COLUMN * width) / room);
  const letters = lines.join("").length || 1;
  const size = Math.min(16, shares.reduce((sum, share) => sum + share, 0) / letters / LETTER);
  const [leading, right] = [size * 1.2, Math.max(COLUMN, ...shares) + MARGIN];
  const height = leading * Math.max(wanted, lines.length) + size * 0.3;
  const parts = lines.flatMap((line, index) => {
    const y = leading * index + size;
    const state = widths[index] > room || index >= wanted ? " over" : "";
    const stretched = { "font-size": size, textLength: shares[index], lengthAdjust: "spacingAndGlyphs" };
    const aside = { "font-size": 4.6, x: right, "text-anchor": "end" };
    return [
      drawn("text", { class: `line${state}`, y, ...stretched }, line),
      drawn("text", { class: `width${state}`, y, ...aside }, `${rounded(widths[index])}`),
    ];
  });
  const label = lines.map((line, index) => `${line}: ${rounded(widths[index])} of ${room} ${unit}`).join(". ");
  const rule = drawn("line", { x1: COLUMN, x2: COLUMN, y2: height });
  return drawn("svg", { viewBox: `0 0 ${right} ${height}`, role: "img", "aria-label": label }, rule, ...parts);
}
