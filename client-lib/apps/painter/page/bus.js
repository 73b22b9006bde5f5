// How the parts of the page hear of each other.

/**
 * The first six are the replica's. "stirred" is anything that may change the picture or the status bar, and
 * "edited" any edit of the level, whoever made it.
 * @typedef {"online" | "settings" | "texels" | "meshes" | "team" | "synced" | "stirred" | "edited" | "choices"} Topic
 */

const bus = new EventTarget();

/** @param {Topic[]} topics @param {() => void} listener */
export function on(topics, listener) {
  for (const topic of topics) bus.addEventListener(topic, listener);
}

/** @param {Topic} topic */
export function tell(topic) {
  bus.dispatchEvent(new Event(topic));
}

/**
 * Gives a function that has `work` done soon, but at most once in so long.
 * @param {number} milliseconds @param {() => void} work
 */
export function paced(milliseconds, work) {
  let waiting = false;
  let last = -Infinity;
  return () => {
    if (waiting) return;
    waiting = true;
    setTimeout(() => {
      waiting = false;
      last = performance.now();
      work();
    }, Math.max(0, last + milliseconds - performance.now()));
  };
}
