// The meshes of sectors: their list, and the selected one's forms.
import { attachmentRow } from "./attachments.js";
import { on, paced } from "./bus.js";
import { choices, choose } from "./choices.js";
import { element, find, make, refill, setText } from "./dom.js";
import { Kind, ask, call, mayPaint, nameOf, request, sectors } from "./engine.js";
import { settingsForm } from "./forms.js";
import { complain } from "./notices.js";
import { runWithFiles } from "./uploads.js";
import { counted } from "./wording.js";

/** @typedef {import("./core.js").Mesh} Mesh */

const FORMS = { place: /^(at|rotate|scale)$/, paint: /^(paintable|texel-size|seed)$/, looks: /colour|texture/ };

/** By their places among a mesh's files. */
const TEXTURES = { 2: "barren-texture", 3: "enriched-texture" };

const MOST_ROWS = 7;

const list = find("mesh-list", HTMLSelectElement);

const selectedName = () => nameOf(Kind.MESH, choices.mesh);

/** @param {number} mesh 0 for none */
export function selectMesh(mesh) {
  const settings = ask("settings", Kind.MESH, mesh);
  choose(settings ? { mesh, surface: settings.sector[0], tab: "meshes" } : { mesh: 0 });
}

/** @param {number} id @param {object} settings */
export function saveMesh(id, settings) {
  const parameters = { name: nameOf(Kind.MESH, id), settings };
  if (!("scale" in settings || "texel-size" in settings)) return request("mesh.set", parameters);
  return runWithFiles("mesh.set", [], `Charting ${parameters.name} again`, () => parameters);
}

/**
 * The other axes follow the one whose scale was typed, though not into a mirror.
 * @param {number} id @param {{scale?: number[]}} settings
 */
function saveTyped(id, settings) {
  const [typed, now] = [settings.scale, ask("settings", Kind.MESH, id)];
  const axis = typed && now ? typed.findIndex((times, each) => times !== now.scale[each]) : -1;
  if (!typed || !now || axis < 0 || !choices.proportional) return saveMesh(id, settings);
  const growth = Math.abs(typed[axis] / now.scale[axis]);
  return saveMesh(id, { scale: typed.map((times, each) => (each === axis ? times : Number((times * growth).toPrecision(6)))) });
}

/** The copy stands beside it along X. */
export function copyMesh() {
  const settings = ask("settings", Kind.MESH, choices.mesh);
  const mesh = settings && ask("meshes", settings.sector[0]).find(({ id }) => id === choices.mesh);
  if (!settings || !mesh) return;
  const [x, y, z] = settings.at;
  const at = [Number((x + 1.1 * Math.max(mesh.size[0], mesh.size[2])).toFixed(2)), y, z];
  request("mesh.copy", { from: mesh.name, settings: { at } }).then((reply) => selectMesh(reply.id), complain);
}

export function removeMesh() {
  if (ask("settings", Kind.MESH, choices.mesh)) request("mesh.remove", { name: selectedName() }).catch(complain);
}

/** @param {number} number @param {number} digits */
const rounded = (number, digits = 3) => number.toLocaleString([], { maximumSignificantDigits: digits });

/**
 * Its size takes in the padding of its charts, so it can be a few texels over.
 * @param {Mesh} mesh
 */
function factsOf({ triangles, area, size, texel }) {
  return `About ${size.map((metres) => rounded(metres, 2)).join(" × ")} m, ${counted(triangles, "triangle")}\n` +
    `${rounded(area)} m² to paint, in texels of ${rounded(100 * texel)} cm`;
}

/** Gives the selected one, if there is one. */
function showList() {
  const groups = sectors().map(({ id, name }) => ({ name, meshes: ask("meshes", id) }));
  const all = groups.flatMap(({ meshes }) => meshes);
  const titleOf = (/** @type {Mesh} */ { name, paintable }) => (paintable ? name : `${name} (not paintable)`);
  refill(list, groups.map(({ name, meshes }) => [name, meshes.map((mesh) => [mesh.id, titleOf(mesh)])]),
    () => groups.map(({ name, meshes }) => make("optgroup", { label: name },
      ...meshes.map((mesh) => make("option", { value: String(mesh.id) }, titleOf(mesh))))));
  list.size = Math.max(2, Math.min(groups.length + all.length, MOST_ROWS));
  list.value = String(choices.mesh);
  list.hidden = all.length === 0;
  element("mesh-none").hidden = all.length > 0;
  setText("mesh-count", all.length > 0 ? `${counted(all.length, "mesh", "meshes")} in ${counted(groups.length, "sector")}` : "No meshes");
  return all.find(({ id }) => id === choices.mesh);
}

export function startMeshes() {
  const forms = Object.entries(FORMS).map(
    ([group, pattern]) => settingsForm(element(`mesh-${group}-form`), Kind.MESH, saveTyped, (name) => pattern.test(name)));
  const textures = Object.entries(TEXTURES).map(
    ([slot, argument]) => ({ slot: Number(slot), show: attachmentRow(element("mesh-textures"), "mesh.set", argument, selectedName) }));
  on(["settings", "choices", "online"], paced(100, () => {
    if (choices.tab !== "meshes") return;
    const mesh = showList();
    const settings = ask("settings", Kind.MESH, choices.mesh);
    element("mesh-chosen").hidden = !mesh;
    element("mesh-unchosen").hidden = list.hidden || Boolean(mesh);
    if (!mesh || !settings) return;
    setText("mesh-title", mesh.name);
    setText("mesh-facts", factsOf(mesh));
    for (const show of forms) show(mesh.id);
    for (const { slot, show } of textures) show(settings.files[slot] > 0);
  }));
  list.onchange = () => {
    selectMesh(Number(list.value));
    if (mayPaint()) choose({ tool: "meshes" });
  };
  list.ondblclick = element("mesh-frame").onclick = () => {
    call("frame", Kind.MESH, choices.mesh);
    choose({});
  };
  element("mesh-copy").onclick = copyMesh;
  element("mesh-remove").onclick = removeMesh;
}
