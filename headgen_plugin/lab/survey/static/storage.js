// What the browser remembers. Where it forbids storage, or has no room, things last as long as the page.

function store(name) {
  const spare = new Map();
  const attempt = (action) => {
    try {
      return action(window[name]);
    } catch {
      return null;
    }
  };
  return {
    keys: () => [...new Set([...(attempt(Object.keys) ?? []), ...spare.keys()])],
    get: (key) => spare.get(key) ?? attempt((storage) => JSON.parse(storage.getItem(key))),
    text: (key) => attempt((storage) => storage.getItem(key)),
    set(key, value) {
      spare.set(key, value);
      attempt((storage) => {
        storage.setItem(key, JSON.stringify(value));
        spare.delete(key);
      });
    },
    remove(key) {
      spare.delete(key);
      attempt((storage) => storage.removeItem(key));
    },
  };
}

export const browser = store("localStorage");
export const tab = store("sessionStorage");

// A random text, which stays the same until it is removed. `crypto.randomUUID` would need HTTPS.
export function secret(key) {
  if (!browser.get(key)) browser.set(key, crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "-"));
  return browser.get(key);
}
