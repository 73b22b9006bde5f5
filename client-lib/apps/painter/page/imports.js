// Bringing in files, and the dialog that makes a terrain or takes a heightmap or a mask.
import { choices, choose } from "./choices.js";
import { element, find, input, onSubmit, setText, valueOf } from "./dom.js";
import { Kind, call, freeName, mayPaint, nameOf, request, reworded, upload } from "./engine.js";
import { messageOf, notify } from "./notices.js";

const dialog = find("import", HTMLDialogElement);
const purpose = find("import-purpose", HTMLSelectElement);
const picker = input("import-files");

/**
 * Uploads files, runs the command that takes them, and shows what the daemon warns of or had to guess.
 * @param {string} command @param {object} parameters @param {File[]} files @param {string} argument that lists them
 */
export async function importFiles(command, parameters, files, argument = "files") {
  const uploads = [];
  for (const file of files) uploads.push(await upload(file));
  const reply = await request(command, files.length > 0 ? { ...parameters, [argument]: uploads } : parameters);
  for (const text of [...reply.warnings || [], ...reply.guesses || []]) notify(reworded(text), "warning");
  return reply;
}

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
    choose(purpose.value === "add" ? { surface: reply.id, tab: "terrain" } : {});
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
    : `It goes to the terrain "${nameOf(Kind.SURFACE, choices.surface)}".`);
}

/** @param {string} usual @param {FileList | null} files */
function open(usual, files = null) {
  find("import-form", HTMLFormElement).reset();
  for (const option of purpose.options) option.disabled = !choices.surface && option.value !== "add";
  purpose.value = choices.surface ? usual : "add";
  if (files) picker.files = files;
  input("import-name").value = freeName(Kind.SURFACE, "terrain");
  setText("import-trouble", "");
  showPurpose();
  if (!dialog.open) dialog.showModal();
}

export function startImports() {
  purpose.onchange = showPurpose;
  onSubmit("import-form", submit);
  element("import-cancel").onclick = () => dialog.close();
  element("terrain-add").onclick = element("empty-add").onclick = () => open("add");
  element("terrain-import").onclick = () => open("density");
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    // A field for a file, such as a species' mesh, takes what is dropped on it.
    if (event.target instanceof HTMLInputElement && event.target.type === "file") return;
    event.preventDefault();
    const files = event.dataTransfer && event.dataTransfer.files;
    if (!files || files.length === 0 || !mayPaint()) return;
    if (dialog.open) picker.files = files;
    else open(/mask|density/i.test(files[0].name) ? "density" : "add", files);
  });
}
