// The settings of a terrain or a sector, of its wind, and of the level's light.
import { on, paced } from "./bus.js";
import { choices, choose } from "./choices.js";
import { element, find, make, refill } from "./dom.js";
import { Kind, LEVEL_ID, ask, call, isSector, nameOf, request } from "./engine.js";
import { settingsForm } from "./forms.js";
import { complain } from "./notices.js";

/** The form of each setting of a surface is the first of these that matches its name. */
const GROUPS = Object.entries({
  wind: /^wind/,
  looks: /colour|distance/,
  shape: /^(origin|size|height-range|nodata|diagonal|chunk-size|map-size|texel-size|needs-bake|follow)$/,
  growth: /./,
});

/** @param {number} id @param {object} settings */
const save = (id, settings) => request("set", { surface: nameOf(Kind.SURFACE, id), settings });

function frame() {
  call("frame", Kind.SURFACE, choices.surface);
  choose({});
}

function remove() {
  const surface = nameOf(Kind.SURFACE, choices.surface);
  request(isSector(choices.surface) ? "sector.remove" : "terrain.remove", { surface }).catch(complain);
}

export function startSurfaces() {
  const list = find("surface-list", HTMLSelectElement);
  const showLight = settingsForm(element("light-form"), Kind.LEVEL, (id, settings) => request("set", { settings }));
  const forms = GROUPS.map(([group], index) => settingsForm(element(`${group}-form`), Kind.SURFACE, save,
    (name) => GROUPS.findIndex(([, pattern]) => pattern.test(name)) === index));
  on(["settings", "choices", "online"], paced(100, () => {
    const surfaces = ask("names", Kind.SURFACE);
    const surface = (surfaces.find(({ id }) => id === choices.surface) || surfaces[0] || { id: 0 }).id;
    if (surface !== choices.surface) choose({ surface });
    if (choices.tab !== "surface") return;
    refill(list, surfaces, () => surfaces.map(({ id, name }) => make("option", { value: String(id) }, name)));
    list.value = String(surface);
    element("surface-chosen").hidden = !surface;
    element("beat").hidden = !isSector(surface) && !choices.sways;
    for (const show of forms) show(surface);
    showLight(LEVEL_ID);
  }));
  list.onchange = () => choose({ surface: Number(list.value) });
  element("surface-frame").onclick = frame;
  element("surface-remove").onclick = remove;
}
