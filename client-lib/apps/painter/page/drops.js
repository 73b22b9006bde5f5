// Files and folders that are dropped on the page.
import { tell } from "./bus.js";
import { element, find } from "./dom.js";
import { ask, call, mayPaint } from "./engine.js";
import { takeImages } from "./imports.js";
import { isMesh } from "./mesh-files.js";
import { takeMeshes } from "./mesh-imports.js";
import { complain } from "./notices.js";

const MOST_FILES = 1000;

/**
 * Each is named by its path from where the drop began.
 * @param {any} entry a FileSystemEntry @param {File[]} files
 */
async function gather(entry, files) {
  if (entry.isFile) {
    if (files.length === MOST_FILES) throw new Error(`That is over ${MOST_FILES} files. Drop fewer at a time.`);
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    files.push(new File([file], entry.fullPath.slice(1)));
    return;
  }
  const reader = entry.createReader();
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length > 0;)
    for (const each of some) await gather(each, files);
}

/** @param {DataTransfer} transfer */
async function filesOf(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry && entry.isDirectory)) return [...transfer.files];

  /** @type {File[]} */
  const files = [];
  for (const entry of entries) await gather(entry, files);
  return files;
}

/** @param {DragEvent} event */
function groundUnder({ target, clientX, clientY }) {
  if (!(target instanceof Node && element("view").contains(target))) return null;
  const { left, top } = element("view").getBoundingClientRect();
  call("hover", true, clientX - left, clientY - top);
  tell("stirred");
  return ask("under");
}

/** @param {DragEvent} event */
async function onDrop(event) {
  element("dropping").hidden = true;
  // A field for a file, such as a species' mesh, takes what is dropped on it.
  if (event.target instanceof HTMLInputElement && event.target.type === "file") return;
  event.preventDefault();
  if (!event.dataTransfer || !mayPaint()) return;
  const under = groundUnder(event);
  const files = await filesOf(event.dataTransfer);
  if (files.some(isMesh) || find("meshes", HTMLDialogElement).open) takeMeshes(files, under);
  else if (files.length > 0) takeImages(files);
}

export function startDrops() {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    element("dropping").hidden = !mayPaint() || !event.dataTransfer || !event.dataTransfer.types.includes("Files");
  });
  addEventListener("dragleave", () => (element("dropping").hidden = true));
  addEventListener("drop", (event) => onDrop(event).catch(complain));
}
