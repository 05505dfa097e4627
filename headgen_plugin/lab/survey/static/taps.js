// Drops the second half of a double tap or click, when the first has put something else in that place.

const SETTLE_MILLISECONDS = 700;
const THUMB_PIXELS = 48;
let lastTap = null;
let changedAt = -Infinity;

// Call it whenever the screen is replaced.
export function screenChanged() {
  changedAt = performance.now();
}

// A click with no `detail` comes from the keyboard.
function screen(event) {
  if (!event.detail) return;
  const isNear = lastTap && Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < THUMB_PIXELS;
  if (isNear && event.timeStamp - changedAt < SETTLE_MILLISECONDS) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "click") {
    lastTap = { x: event.clientX, y: event.clientY };
    changedAt = -Infinity;
  }
}

for (const type of ["mousedown", "click"]) addEventListener(type, screen, { capture: true });
addEventListener("keydown", () => (lastTap = null), { capture: true });
