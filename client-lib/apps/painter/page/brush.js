// The brush: its panel, what the held keys make of it, and its strokes.
import { on, paced } from "./bus.js";
import { choices, choose } from "./choices.js";
import { element, find, input, setText } from "./dom.js";
import { Kind, LEVEL_ID, Mode, ask, call, isSector, nameOf, showPicture } from "./engine.js";
import { held } from "./held.js";

/** @type {{name: "density" | "height" | "dryness" | "wind" | "preset", most: number, unit: string}[]} */
const CHANNELS = [
  { name: "density", most: 1, unit: "" },
  { name: "height", most: 2, unit: "×" },
  { name: "dryness", most: 1, unit: "" },
  { name: "wind", most: 2, unit: "×" },
  { name: "preset", most: 255, unit: "" },
];

export const DENSITY = 0;
const PRESETS = 4;

const Tool = { PAINT: 0, RESTORE: 1, EMPTY_ONLY: 2, ERASE_SELECTED: 3 };
const SIZE_PER_NOTCH = 1.12;
const SHARE_PER_NOTCH = 0.05;

function tool() {
  if (held.keys.has("z")) return Tool.RESTORE;
  if (choices.channel !== PRESETS) return Tool.PAINT;
  if (held.control) return held.shift ? Tool.ERASE_SELECTED : Tool.RESTORE;
  return held.shift ? Tool.EMPTY_ONLY : Tool.PAINT;
}

export const channelName = () => CHANNELS[choices.channel].name;

const picks = () => choices.channel === PRESETS && held.keys.has(" ");

export const isPainting = () => choices.tool === "paint" && choices.mode !== Mode.WALK;

/** @param {import("./core.js").Under | null} under */
function hint(under) {
  if (picks()) return "Click to pick the preset that grows there";
  if (under && !under.paintable) return "This mesh is not paintable";
  if (under && under.behind) return "This is the back of the mesh. Grass grows on its other side";
  if (under && under.barren && tool() === Tool.PAINT && !(choices.channel === DENSITY && choices.density > 0))
    return "This is barren. Paint density above 0 to make it grow";
  const erases = choices.channel === PRESETS ? "Erasing" : "Restoring neutral";
  return ["", erases, "Painting empty ground only", "Erasing the selected preset"][tool()];
}

/** @param {import("./core.js").Under | null} under */
export const showHint = (under) => setText("hint", isPainting() ? hint(under) : "");

/** Call it when a choice or a held key has changed. A mouse has no pressure. */
export function applyBrush(isPen = false) {
  call("set_brush", choices.channel, tool(), choices[channelName()], isPainting() ? choices.radius : 0,
    choices.strength, choices.hardness, isPen && choices.pressureSizes, isPen && choices.pressureStrengthens);
  showHint(ask("under"));
}

/**
 * A key that changes the tool in mid-stroke starts another stroke from there.
 * @param {import("./pointer.js").Touch} start
 * @returns {import("./pointer.js").Drag | null}
 */
export function dragBrush(start) {
  const under = ask("under");
  if (picks()) {
    if (under && under.preset) choose({ preset: under.preset });
    return null;
  }
  if (under && under.surface !== choices.surface) choose({ surface: under.surface });
  let last = start;
  let inUse = -1;
  /** @param {import("./pointer.js").Touch} touch */
  function move(touch) {
    if (inUse !== tool()) {
      call("end_stroke");
      applyBrush(start.isPen);
      inUse = call("begin_stroke", choices.oneSurface) ? tool() : -1;
      call("extend_stroke", last.x, last.y, last.pressure);
    }
    if (touch !== last) call("extend_stroke", touch.x, touch.y, touch.pressure);
    last = touch;
  }
  move(start);
  return { move, end: () => call("end_stroke") };
}

/** @param {number} number @param {number} low @param {number} high */
const within = (number, low, high) => Number(Math.max(low, Math.min(number, high)).toFixed(2));

/** @param {number} notches upward */
export function turnSize(notches) {
  const field = input("radius");
  const change = choices.radius * (SIZE_PER_NOTCH ** notches - 1);
  const radius = choices.radius + Math.sign(change) * Math.max(0.01, Math.abs(change));
  choose({ radius: within(radius, Number(field.min), Number(field.max)) });
}

/** @param {number} notches */
export function turnStrength(notches) {
  choose({ strength: within(choices.strength + SHARE_PER_NOTCH * notches, 0, 1) });
}

/**
 * With presets, the value is the preset.
 * @param {number} notches
 */
export function turnValue(notches) {
  const { name, most } = CHANNELS[choices.channel];
  if (name !== "preset") {
    choose({ [name]: within(choices[name] + SHARE_PER_NOTCH * most * notches, 0, most) });
    return;
  }
  const ids = ask("names", Kind.PRESET).map((preset) => preset.id);
  choose({ preset: ids[within(ids.indexOf(choices.preset) + Math.sign(notches), 0, ids.length - 1)] });
}

function showPanel() {
  const { name, most, unit } = CHANNELS[choices.channel];
  for (const control of [input("value"), input("value-slider")]) {
    control.max = String(most);
    control.dataset.choice = name;
  }
  setText("value-unit", unit);
  element("brush").dataset.channel = name;
  applyBrush();
}

/** A terrain's lie as the map does, which for a left-handed level has +Z upward. */
function showCharts() {
  const world = ask("settings", Kind.LEVEL, LEVEL_ID);
  element("brush").classList.toggle("left-handed", world !== null && world["left-handed"][0] === 1 && !isSector(choices.surface));
  setText("charted", choices.surface ? nameOf(Kind.SURFACE, choices.surface) : "");
  CHANNELS.forEach(({ name }, channel) => {
    const canvas = find(`chart-${name}`, HTMLCanvasElement);
    showPicture(call("chart", choices.surface, channel, canvas.width), canvas);
  });
}

export function startBrush() {
  on(["choices"], showPanel);
  on(["choices", "texels", "settings"], paced(250, showCharts));
}
