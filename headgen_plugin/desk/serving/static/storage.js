// The editor's work, kept in this browser. Each tab has its own, and a new tab starts from the last that was saved.

const WORK = "headgen.work";
const KEY = "headgen.key";
const VERSION = 1;

// Gives null if nothing is saved, or the browser forbids storage.
export function load() {
  try {
    const saved = JSON.parse(sessionStorage.getItem(WORK) ?? localStorage.getItem(WORK));
    return saved?.version === VERSION ? { ...saved, key: sessionStorage.getItem(KEY) ?? "" } : null;
  } catch {
    return null;
  }
}

// Says whether it could. The API key lasts only as long as the tab.
export function save({ key, ...work }) {
  const text = JSON.stringify({ version: VERSION, ...work });
  try {
    sessionStorage.setItem(KEY, key);
    sessionStorage.setItem(WORK, text);
    localStorage.setItem(WORK, text);
    return true;
  } catch {
    return false;
  }
}

export function erase() {
  try {
    for (const name of [WORK, KEY]) {
      sessionStorage.removeItem(name);
      localStorage.removeItem(name);
    }
  } catch {
    // Where storage is forbidden, nothing was kept.
  }
}
