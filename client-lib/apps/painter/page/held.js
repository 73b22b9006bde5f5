// The keys that are down.

/** `keys` has what they type, in lower case; `codes` where they are. Cmd counts as Ctrl. */
export const held = {
  keys: /** @type {Set<string>} */ (new Set()),
  codes: /** @type {Set<string>} */ (new Set()),
  control: false,
  shift: false,
};

/** @param {{ctrlKey: boolean, metaKey: boolean, shiftKey: boolean}} event */
export function noteModifiers(event) {
  held.control = event.ctrlKey || event.metaKey;
  held.shift = event.shiftKey;
}

export function releaseKeys() {
  held.keys.clear();
  held.codes.clear();
}
