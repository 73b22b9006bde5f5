// The keyboard.
import { applyBrush, turnSize } from "./brush.js";
import { tell } from "./bus.js";
import { choices, choose } from "./choices.js";
import { element, find } from "./dom.js";
import { Mode, call, mayPaint, request } from "./engine.js";
import { selection } from "./handles.js";
import { held, noteModifiers, releaseKeys } from "./held.js";
import { copyMesh, removeMesh } from "./meshes.js";
import { complain } from "./notices.js";
import { endDrag } from "./pointer.js";

const HURRY = 3;

/** @param {"undo" | "redo"} which */
function retrace(which) {
  endDrag();
  request(which).catch(complain);
}

function leaveTool() {
  endDrag();
  if (choices.mode === Mode.WALK) choose({ mode: Mode.FREE });
  else choose({ tool: choices.tool === "paint" ? choices.toolBefore : "look" });
}

/** @type {Record<string, () => void>} */
const FOR_ALL = {
  "?": () => find("help", HTMLDialogElement).showModal(),
  "escape": leaveTool,
  "f": () => call("frame", ...selection()),
  "m": () => choose({ mode: choices.mode === Mode.MAP ? Mode.FREE : Mode.MAP }),
  "o": () => choose({ overlay: !choices.overlay }),
  "p": () => choose({ atlas: !choices.atlas }),
};

/** @type {Record<string, () => void>} */
const FOR_PAINTERS = {
  "b": () => choose({ tool: "paint" }),
  "v": () => choose({ tool: "volumes", tab: "volumes" }),
  "g": () => choose({ tool: "meshes", tab: "meshes" }),
  "delete": () => choices.tool === "meshes" && removeMesh(),
  "r": () => choose({ tool: "region" }),
  "[": () => turnSize(-1),
  "]": () => turnSize(1),
  ...Object.fromEntries([0, 1, 2, 3, 4].map((channel) => [channel + 1, () => choose({ tool: "paint", channel })])),
};

/**
 * Moves the camera as the held keys say, and returns whether they do.
 * @param {number} seconds
 */
export function travel(seconds) {
  const [ahead, right, up] = ["WS", "DA", "EQ"].map(
    ([more, less]) => Number(held.codes.has(`Key${more}`)) - Number(held.codes.has(`Key${less}`)));
  if (!ahead && !right && !up) return false;
  call("travel", ahead, right, up, seconds * (held.shift ? HURRY : 1));
  return true;
}

/** @param {KeyboardEvent} event */
function isTyping({ target }) {
  const inField = target instanceof HTMLInputElement && !["radio", "checkbox", "range"].includes(target.type);
  return inField || target instanceof HTMLSelectElement || document.querySelector("dialog[open]") !== null;
}

/** @param {KeyboardEvent} event */
function press(event) {
  const key = event.key.toLowerCase();
  if (held.control) {
    const copies = key === "d" && choices.tool === "meshes";
    if (!(key === "z" || copies) || !mayPaint()) return;
    event.preventDefault();
    if (!copies) retrace(held.shift ? "redo" : "undo");
    else if (!event.repeat) copyMesh();
    return;
  }
  // Space also presses the control that has the focus, unless the pointer is over the view.
  if (key === " " && element("view").matches(":hover")) event.preventDefault();
  held.keys.add(key);
  held.codes.add(event.code);
  const action = FOR_ALL[key] || (mayPaint() && FOR_PAINTERS[key]);
  if (action && (!event.repeat || "[]".includes(key))) action();
}

/** @param {KeyboardEvent} event */
function release(event) {
  held.keys.delete(event.key.toLowerCase());
  held.codes.delete(event.code);
  // Alt alone would open the browser's menu, and macOS tells of no key that went up while Cmd was down.
  if (event.key === "Alt") event.preventDefault();
  if (event.key === "Meta") releaseKeys();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  noteModifiers(event);
  if (event.type === "keyup") release(event);
  else if (!isTyping(event)) press(event);
  // A field keeps the focus until the view is clicked, and Z or Space may be down by then.
  else if (!held.control && element("view").matches(":hover")) held.keys.add(event.key.toLowerCase());
  applyBrush();
  tell("stirred");
}

export function startKeys() {
  addEventListener("keydown", onKey);
  addEventListener("keyup", onKey);
  addEventListener("blur", releaseKeys);
  element("undo").onclick = () => retrace("undo");
  element("redo").onclick = () => retrace("redo");
  element("help-open").onclick = FOR_ALL["?"];
}
