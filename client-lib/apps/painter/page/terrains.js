// The settings of a terrain, of its wind, and of the level's light.
import { on, paced } from "./bus.js";
import { choices, choose } from "./choices.js";
import { element, find, make, refill } from "./dom.js";
import { Kind, LEVEL_ID, ask, call, nameOf, request } from "./engine.js";
import { settingsForm } from "./forms.js";
import { complain } from "./notices.js";

/** The form of each setting of a terrain is the first of these that matches its name. */
const GROUPS = Object.entries({
  wind: /^wind/,
  looks: /colour|distance/,
  shape: /^(origin|size|height-range|nodata|diagonal|chunk-size|map-size|needs-bake|follow)$/,
  growth: /./,
});

/** @param {number} id @param {object} settings */
const saveTerrain = (id, settings) => request("set", { surface: nameOf(Kind.SURFACE, id), settings });

function frameTerrain() {
  const settings = ask("settings", Kind.SURFACE, choices.surface);
  if (!settings) return;
  const { origin, size } = settings;
  call("look_at", origin[0] + size[0] / 2, origin[2] + size[1] / 2, 1.3 * Math.max(...size));
  choose({});
}

export function startTerrains() {
  const list = find("terrain-list", HTMLSelectElement);
  const showLight = settingsForm(element("light-form"), Kind.LEVEL, (id, settings) => request("set", { settings }));
  const forms = GROUPS.map(([group], index) => settingsForm(element(`${group}-form`), Kind.SURFACE, saveTerrain,
    (name) => GROUPS.findIndex(([, pattern]) => pattern.test(name)) === index));
  on(["settings", "choices", "online"], paced(100, () => {
    const terrains = ask("names", Kind.SURFACE);
    const surface = (terrains.find(({ id }) => id === choices.surface) || terrains[0] || { id: 0 }).id;
    if (surface !== choices.surface) choose({ surface });
    if (choices.tab !== "terrain") return;
    refill(list, terrains, () => terrains.map(({ id, name }) => make("option", { value: String(id) }, name)));
    list.value = String(surface);
    element("terrain-chosen").hidden = !surface;
    for (const show of forms) show(surface);
    showLight(LEVEL_ID);
  }));
  list.onchange = () => choose({ surface: Number(list.value) });
  element("terrain-frame").onclick = frameTerrain;
  element("terrain-remove").onclick = () =>
    request("terrain.remove", { surface: nameOf(Kind.SURFACE, choices.surface) }).catch(complain);
}
