// What Back restores beyond the address: the scroll position, long lists, open folds and an unsent edit.
// Each entry of the history has its own memory, which lasts as long as the tab.

let stored;
let memory = {};

/** Turns to the memory of the present entry. */
export function enter() {
  if (!history.state?.entry) history.replaceState({ entry: `changegraph-view-${Math.random()}` }, "");
  stored = history.state.entry;
  memory = JSON.parse(sessionStorage.getItem(stored)) ?? {};
}

/** Keeps the memory of the entry that is being left. */
export function leave() {
  try {
    if (stored) sessionStorage.setItem(stored, JSON.stringify(memory));
  } catch (error) {
    if (error.name !== "QuotaExceededError") throw error;
  }
}

export const recalled = (name) => (Object.hasOwn(memory, name) ? memory[name] : undefined);

export function remember(name, value) {
  memory[name] = value;
}
