// The dialog that makes a sector of meshes, adds them to one, or replaces a mesh.
import { DENSITY } from "./brush.js";
import { choices, choose } from "./choices.js";
import { element, find, input, listOf, make, onSubmit, row, setText, valueOf } from "./dom.js";
import { Kind, ask, call, freeName, isSector, nameOf, sectors } from "./engine.js";
import { isMesh, sortMeshFiles } from "./mesh-files.js";
import { messageOf } from "./notices.js";
import { bytesOf, runWithFiles } from "./uploads.js";
import { sizeText } from "./wording.js";

const dialog = find("meshes", HTMLDialogElement);
const target = find("meshes-target", HTMLSelectElement);
const picker = input("meshes-files");

/** Of the world. */
let here = [0, 0, 0];
let replaced = "";

const sortedFiles = () => sortMeshFiles([...picker.files || []]);

async function showFiles() {
  const meshes = await sortedFiles();
  setText("meshes-trouble", "");
  element("meshes-found").replaceChildren(...meshes.map((files) => row(files[0].name,
    sizeText(bytesOf(files)) + (files.length > 1 ? `, with ${files.slice(1).map((file) => file.name).join(", ")}` : ""))));
}

/**
 * A new sector has its origin there, and an old one its meshes.
 * @param {number[]} origin
 */
function placeFrom(origin) {
  const place = valueOf("meshes-place") === "here" ? here : [0, 0, 0];
  return place.map((metres, axis) => Number((metres - origin[axis]).toFixed(2)));
}

/** @param {object[][]} uploads a list for each mesh @returns {object} */
function parametersFor(uploads) {
  const scale = valueOf("meshes-scale") ? { scale: input("meshes-scale").valueAsNumber } : {};
  const meshes = uploads.map((files) => ({ files }));
  if (target.value === "replace") return { name: replaced, files: uploads[0], settings: scale };
  if (target.value === "sector")
    return { "surface": input("meshes-sector").value, meshes, "settings": { origin: placeFrom([0, 0, 0]) }, "mesh-settings": scale };
  const { origin } = ask("settings", Kind.SURFACE, Number(target.value)) || { origin: [0, 0, 0] };
  return { surface: nameOf(Kind.SURFACE, Number(target.value)), meshes, settings: { ...scale, at: placeFrom(origin) } };
}

/**
 * They are barren, so the brush is made one that brings grass.
 * @param {{id: number}[]} added
 */
function welcome(added) {
  const mesh = added[0].id;
  const [surface] = (ask("settings", Kind.MESH, mesh) || { sector: [0] }).sector;
  if (added.length > 1) call("frame", Kind.SURFACE, surface);
  else call("frame", Kind.MESH, mesh);
  const radius = Math.min(choices.radius, Math.max(0.05, Number((ask("camera").distance / 16).toPrecision(1))));
  choose({ mesh, surface, tab: "meshes", channel: DENSITY, density: choices.density || 1, radius });
}

/** The dialog is out of the way while the daemon works, and comes back if it refuses. */
async function submit() {
  const meshes = await sortedFiles();
  if (meshes.length === 0) throw new Error("None of these is a GLB, glTF, OBJ or FBX file.");
  if (meshes.length > 1 && target.value === "replace") throw new Error(`One mesh can replace it, and these are ${meshes.length}.`);
  const command = target.value === "replace" ? "mesh.replace" : target.value === "sector" ? "sector.add" : "mesh.add";
  const doing = `Charting ${meshes.length > 1 ? `${meshes.length} meshes` : meshes[0][0].name}`;

  /** @type {object[][]} */
  const uploads = meshes.map(() => []);
  const parameters = parametersFor(uploads);
  dialog.close();
  const reply = await runWithFiles(command, meshes.flat(), doing, (all) => {
    meshes.forEach((files, index) => uploads[index].push(...all.splice(0, files.length)));
    return parameters;
  });
  if (command !== "mesh.replace") welcome(reply.meshes);
}

/** @param {unknown} error */
function showTrouble(error) {
  setText("meshes-trouble", messageOf(error));
  if (!dialog.open) dialog.showModal();
}

function showTarget() {
  dialog.dataset.target = target.value;
  input("meshes-scale").placeholder = target.value === "replace" ? "As it is" : "1";
}

/** @param {string} usual the target @param {import("./core.js").Under | null} under the pointer at a drop */
function open(usual, under = null) {
  const { pivot, ground } = ask("camera");
  here = under ? under.at : [pivot[0], ground, pivot[2]];
  replaced = ask("settings", Kind.MESH, choices.mesh) ? nameOf(Kind.MESH, choices.mesh) : "";
  find("meshes-form", HTMLFormElement).reset();
  target.replaceChildren(make("option", { value: "sector" }, "In a new sector"),
    ...sectors().map(({ id, name }) => make("option", { value: String(id) }, `In the sector "${name}"`)),
    ...replaced ? [make("option", { value: "replace" }, `In place of "${replaced}"`)] : []);
  target.value = usual;
  input("meshes-sector").value = freeName(Kind.SURFACE, "sector");
  setText("meshes-here", under ? "Where it was dropped" : "In the middle of the view");
  find("meshes-place", HTMLSelectElement).value = under || element("empty").hidden ? "here" : "file";
  setText("meshes-trouble", "");
  element("meshes-found").replaceChildren();
  showTarget();
  dialog.showModal();
}

/** @param {number} surface */
const targetFor = (surface) => (isSector(surface) ? String(surface) : "sector");

/**
 * Companions that are dropped on the open dialog join the files that it has.
 * @param {File[]} files @param {import("./core.js").Under | null} under
 */
export function takeMeshes(files, under) {
  if (!dialog.open) open(targetFor(under && under.mesh ? under.surface : choices.surface), under);
  picker.files = listOf(files.some(isMesh) ? files : [...picker.files || [], ...files]);
  showFiles().catch(showTrouble);
  element("meshes-go").focus();
}

export function startMeshImports() {
  target.onchange = showTarget;
  picker.onchange = () => showFiles().catch(showTrouble);
  onSubmit("meshes-form", () => submit().catch(showTrouble));
  element("meshes-cancel").onclick = () => dialog.close();
  element("mesh-add").onclick = element("empty-add-meshes").onclick = () => open(targetFor(choices.surface));
  element("mesh-replace").onclick = () => open("replace");
}
