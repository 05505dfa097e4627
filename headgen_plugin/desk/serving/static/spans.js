// Spans of text. The server counts code points and JavaScript counts UTF-16 units, which the page uses throughout.

export const lengthOf = (text) => Array.from(text).length;

// Gives the function that turns one of the server's spans of `text` into the page's.
export function inUnits(text) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return (span) => span && span.map((point) => offsets[point] ?? text.length);
}

export const inPoints = (text, span) => span.map((unit) => lengthOf(text.slice(0, unit)));

// Where spans of `before` are after one edit. One whose text has all gone is dropped.
export function shifted(spans, before, after) {
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [oldEnd, newEnd] = [before.length - tail, after.length - tail];
  return spans
    .map(([start, end]) => [
      start < head ? start : Math.max(start, oldEnd) + newEnd - oldEnd,
      end <= oldEnd ? Math.min(end, head) : end + newEnd - oldEnd,
    ])
    .filter(([start, end]) => after.slice(start, end).trim());
}
