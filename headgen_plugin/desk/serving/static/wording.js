// The server's messages, which name its fields and codes, in the words of the page.

const FIELDS = {
  max_chars: ["limit", "Character limit"],
  require: ["require", "Required words"],
  ban: ["ban", "Banned words"],
  case: ["case", "Case"],
  keyword: ["keyword", "Search keyword"],
  passage: ["article", "Your passage"],
  articles: [null, "A headline"],
};
const RULES = [
  [/^Input should be less than or equal to (\d+)/, "can be at most $1"],
  [/^Input should be greater than or equal to (\d+)/, "must be at least $1"],
  [/^List should have at most (\d+) items.*/, "can have at most $1 entries"],
  [/^String should have at most (\d+) characters/, "can be at most $1 characters long"],
];
const REMEDIES = [
  [/\bmax_chars\b/, "the character limit"],
  [/^passage covers no sentence.*/, "your passage holds no sentence of the story; select more of it"],
  [/^the body is over ([\d,]+) bytes.*/, "that is more than the $1 bytes that the server takes; use a shorter text"],
];

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, noun) => `${count ? count.toLocaleString("en") : "No"} ${noun}${count === 1 ? "" : "s"}`;
const sentence = (text) => capitalised(text).replace(/(?<![.!?]”?)$/, ".");

// Gives the message, and the id of the field at fault if there is one.
export function refusal(detail) {
  const [, name, fault] = detail.match(/^(\w+)[\w.]*: ([^;]*)/) ?? [];
  const rule = Object.hasOwn(FIELDS, name) && RULES.find(([pattern]) => pattern.test(fault));
  if (rule) return { message: `${FIELDS[name][1]} ${fault.replace(...rule)}.`, field: FIELDS[name][0] };
  const plain = REMEDIES.reduce((text, remedy) => text.replace(...remedy), detail);
  // A file's name keeps its case.
  return { message: /^\S+\.\w/.test(plain) ? `${plain}.` : sentence(plain) };
}

// A warning reads "code: explanation", and the code is for programs.
export const codeOf = (warning) => warning.split(":")[0];
export const explained = (warning) => sentence(warning.replace(/^\w+: /, ""));
