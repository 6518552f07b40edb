// What outlasts a reload of this browser tab.

function shelf(prefix) {
  return {
    get: (key) => JSON.parse(sessionStorage.getItem(`${prefix}:${key}`)),
    set(key, value) {
      try {
        sessionStorage.setItem(`${prefix}:${key}`, JSON.stringify(value));
      } catch {
        // The storage is full. An older value must not come back in place of this one.
        sessionStorage.removeItem(`${prefix}:${key}`);
      }
    },
  };
}

/** What the user has typed. */
export const typed = shelf("typed");
/** Tokens and replies, which mean something only to the run of the server that gave them. */
export const held = shelf(document.body.dataset.session);
