// Finding and making elements. Text only ever becomes a text node or an attribute's value.

/**
 * @template {Element} T
 * @param {string} id @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} "${id}"`);
  return found;
}

/** @param {string} id */
export const element = (id) => find(id, HTMLElement);

/** @param {string} id */
export const input = (id) => find(id, HTMLInputElement);

/** @param {string} id of a field or a list */
export const valueOf = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (element(id)).value.trim();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {string} text @param {() => unknown} action @param {string} className */
export function button(text, action, className = "") {
  return make("button", { type: "button", className, onclick: action }, text);
}

/**
 * A row of a list: a title over a detail, and then any buttons.
 * @param {string} title @param {string} detail @param {Node[]} more
 */
export function row(title, detail, ...more) {
  return make("li", {}, make("div", {}, make("b", {}, title), make("small", {}, detail)), ...more);
}

/**
 * Replaces a list's rows only if `key` has changed, so that a button is not pulled from under a click.
 * @param {HTMLElement} list @param {unknown} key @param {() => Node[]} rows
 */
export function refill(list, key, rows) {
  const text = JSON.stringify(key);
  if (list.dataset.key === text) return;
  list.dataset.key = text;
  list.replaceChildren(...rows());
}

/** @param {string} id @param {string} text */
export function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** @param {string} id @param {() => unknown} action */
export function onSubmit(id, action) {
  element(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * As a field for files holds them.
 * @param {File[]} files
 */
export function listOf(files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  return transfer.files;
}

/** @param {number} milliseconds since 1970 */
export function timeText(milliseconds) {
  return new Date(milliseconds).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
}
