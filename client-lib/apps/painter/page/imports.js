// The dialog that makes a terrain or takes a heightmap or a mask.
import { choices, choose } from "./choices.js";
import { element, find, input, listOf, onSubmit, setText, valueOf } from "./dom.js";
import { Kind, call, freeName, isSector, nameOf } from "./engine.js";
import { messageOf } from "./notices.js";
import { importFiles } from "./uploads.js";

const dialog = find("import", HTMLDialogElement);
const purpose = find("import-purpose", HTMLSelectElement);
const picker = input("import-files");

/**
 * Those of the dialog's fields, by the name of their setting or argument, that are filled in.
 * @param {string[]} names
 */
function typed(...names) {
  return Object.fromEntries(names.map((name) => [name, valueOf(`import-${name}`)]).filter(([, text]) => text));
}

/** @param {File[]} files @returns {[string, object]} */
function commandFor(files) {
  const surface = nameOf(Kind.SURFACE, choices.surface);
  const flipped = input("import-flip").checked ? { "flip-rows": true } : {};
  const reading = files.length > 0 ? { ...flipped, ...typed("raw-size", "raw-type", "byte-order", "nodata") } : {};
  if (purpose.value === "add") {
    const settings = typed("size", "origin", ...files.length > 0 ? ["height-range"] : []);
    return ["terrain.add", { ...reading, surface: input("import-name").value, settings }];
  }
  if (purpose.value === "heights") return ["terrain.heights", { ...reading, surface, settings: typed("height-range") }];
  if (purpose.value === "control") return ["map.import", { ...flipped, surface }];
  return ["map.import", { ...flipped, surface, channel: purpose.value, invert: input("import-invert").checked, ...typed("from") }];
}

async function submit() {
  const files = [...picker.files || []];
  const go = find("import-go", HTMLButtonElement);
  go.disabled = true;
  setText("import-trouble", "");
  try {
    const reply = await importFiles(...commandFor(files), files);
    if (["add", "heights"].includes(purpose.value)) call("come_down", purpose.value === "add" ? reply.id : 0);
    choose(purpose.value === "add" ? { surface: reply.id, tab: "surface" } : {});
    dialog.close();
  } catch (error) {
    setText("import-trouble", messageOf(error));
  }
  go.disabled = false;
}

function showPurpose() {
  dialog.dataset.purpose = purpose.value;
  picker.required = purpose.value !== "add";
  setText("import-target", purpose.value === "add" ? "Without a file, the terrain is flat."
    : `It goes to the ${isSector(choices.surface) ? "atlas of the sector" : "terrain"} "${nameOf(Kind.SURFACE, choices.surface)}".`);
}

/** @param {string} usual @param {File[]} files */
function open(usual, files = []) {
  find("import-form", HTMLFormElement).reset();
  for (const option of purpose.options)
    option.disabled = choices.surface ? option.value === "heights" && isSector(choices.surface) : option.value !== "add";
  purpose.value = choices.surface ? usual : "add";
  picker.files = listOf(files);
  input("import-name").value = freeName(Kind.SURFACE, "terrain");
  setText("import-trouble", "");
  showPurpose();
  if (!dialog.open) dialog.showModal();
}

/** @param {File[]} files that were dropped on the page */
export function takeImages(files) {
  if (dialog.open) picker.files = listOf(files);
  else open(/mask|density/i.test(files[0].name) ? "density" : "add", files);
}

export function startImports() {
  purpose.onchange = showPurpose;
  onSubmit("import-form", submit);
  element("import-cancel").onclick = () => dialog.close();
  element("terrain-add").onclick = element("empty-add").onclick = () => open("add");
  element("surface-import").onclick = () => open("density");
}
