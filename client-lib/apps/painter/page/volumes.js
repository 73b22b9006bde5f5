// Volumes: their list and form.
import { on, paced } from "./bus.js";
import { choices, choose } from "./choices.js";
import { button, element, find, make, refill } from "./dom.js";
import { Kind, ask, call, freeName, mayPaint, nameOf, request } from "./engine.js";
import { settingsForm } from "./forms.js";
import { pointsOf } from "./handles.js";
import { complain } from "./notices.js";

const FIRST_OUTLINE_SHAPE = 3;
const PATH = 3;
const MOST_LISTED = 500;

/** @param {number} id @param {object} settings */
const save = (id, settings) => request("volume.set", { name: nameOf(Kind.VOLUME, id), settings });

/**
 * In the middle of the view, and of a size to suit it.
 * @param {string} shape
 */
function startingSettings(shape) {
  const { pivot, ground, distance } = ask("camera");
  const side = Math.max(1, Math.round(distance / 4));
  const at = [pivot[0], ground, pivot[2]].map((metres) => Number(metres.toFixed(1)));
  const common = { shape, at, blend: side / 10 };
  if (shape === "path") return { ...common, density: 0, width: side / 2, points: [[-side, -side], [side / 2, -side / 2], [side, side]] };
  if (shape === "polygon") return { ...common, density: 0, points: [[-side, -side], [side, -side], [side, side], [-side, side]] };
  return { ...common, height: 0.3, size: [side, shape === "capsule" ? 2 * side : side, side] };
}

async function add() {
  const shape = find("volume-shape", HTMLSelectElement).value;
  const reply = await request("volume.add", { name: freeName(Kind.VOLUME, shape), settings: startingSettings(shape) });
  choose({ tool: "volumes", volume: reply.id });
}

/** @param {number} id */
function pointRows(id) {
  const points = pointsOf(id);
  const change = (/** @type {number} */ index, /** @type {number[][]} */ ...instead) =>
    save(id, { points: [...points.slice(0, index), ...instead, ...points.slice(index + 1)] }).catch(complain);
  return points.map((point, index) => {
    /** @type {HTMLInputElement[]} */
    const boxes = point.map((metres) => make("input", { type: "number", step: "any", value: String(metres),
      disabled: !mayPaint(), onchange: () => change(index, boxes.map((box) => Number(box.value))) }));
    boxes.forEach((box, axis) => box.setAttribute("aria-label", `Point ${index + 1} ${"XZ"[axis]}`));
    const next = points[index + 1] || point.map((metres, axis) => 3 * metres - 2 * points[index - 1][axis]);
    const more = button("+", () => change(index, point, point.map((metres, axis) => (metres + next[axis]) / 2)), "quiet edits");
    const less = button("−", () => change(index), "quiet edits");
    more.setAttribute("aria-label", `Add a point after point ${index + 1}`);
    less.setAttribute("aria-label", `Remove point ${index + 1}`);
    return make("div", { className: "field" }, make("span", {}, `Point ${index + 1}`), make("div", {}, ...boxes, more, less));
  });
}

/** @param {string} name @param {import("./core.js").Settings} settings */
function suitsShape(name, { shape: [shape] }) {
  if (name === "width") return shape === PATH;
  return !(shape >= FIRST_OUTLINE_SHAPE ? /^(shape|size|dryness|wind)/ : /^thickness/).test(name);
}

export function startVolumes() {
  const showForm = settingsForm(element("volume-form"), Kind.VOLUME, save, suitsShape);
  const list = find("volume-list", HTMLSelectElement);
  on(["settings", "choices", "online"], paced(100, () => {
    if (choices.tab !== "volumes") return;
    const volumes = ask("names", Kind.VOLUME).filter((each, index) => index < MOST_LISTED || each.id === choices.volume);
    refill(list, volumes, () => volumes.map(({ id, name }) => make("option", { value: String(id) }, name || `volume ${id}`)));
    list.value = String(choices.volume);
    element("volume-chosen").hidden = list.selectedIndex < 0;
    showForm(choices.volume);
    refill(element("volume-points"), [choices.volume, pointsOf(choices.volume)], () => pointRows(choices.volume));
  }));
  list.onchange = () => choose({ volume: Number(list.value), tool: mayPaint() ? "volumes" : "look" });
  element("volume-add").onclick = () => add().catch(complain);
  element("volume-frame").onclick = () => {
    call("frame", Kind.VOLUME, choices.volume);
    choose({});
  };
  element("volume-remove").onclick = () => request("volume.remove", { name: nameOf(Kind.VOLUME, choices.volume) }).catch(complain);
}
