// What the artist has chosen. Controls with a data-choice attribute show and change the choice of that name.
import { tell } from "./bus.js";

const STORAGE_KEY = "sward-painter";

/** These are remembered between visits. Each control channel has a value of its own. */
const lasting = {
  artist: `Artist ${100 + Math.floor(Math.random() * 900)}`,
  level: "",
  channel: 2,
  density: 0,
  height: 1.5,
  dryness: 1,
  wind: 1.5,
  preset: 1,
  radius: 3,
  strength: 0.8,
  hardness: 0.4,
  pressureSizes: false,
  pressureStrengthens: true,
  oneSurface: false,
  overlay: false,
  atlas: false,
  proportional: true,
  animate: false,
  tempo: 120,
  quality: "auto",
  stomp: true,
  stompBounds: false,
  tab: "surface",
};

const passing = { tool: "look", toolBefore: "look", mode: 0, preview: 0, surface: 0, volume: 0, mesh: 0, largeAtlas: false,
  sways: false };

function remembered() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY) || "{}");
    return Object.fromEntries(Object.entries(lasting).map(
      ([name, usual]) => [name, typeof stored[name] === typeof usual ? stored[name] : usual]));
  } catch (unreadable) {
    return {};
  }
}

/** Change them with choose(). */
export const choices = { ...lasting, ...remembered(), ...passing };

/** @typedef {typeof choices} Choices */

/** @type {Record<string, unknown>} */
const byName = choices;

/** @param {string} selector */
const controls = (selector) => /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(selector));

/** A slider with data-logarithmic runs over the powers of ten. */
function showChoices() {
  for (const control of controls("[data-choice]")) {
    const value = byName[control.dataset.choice || ""];
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.type === "radio") control.checked = control.value === String(value);
    else if (!("logarithmic" in control.dataset)) control.value = String(value);
    else if (valueOf(control, 0) !== value) control.value = String(Math.log10(Number(value)));
  }
}

/** @param {Partial<Choices>} changes */
export function choose(changes) {
  if (changes.tool && changes.tool !== choices.tool) choices.toolBefore = choices.tool;
  Object.assign(choices, changes);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(choices, Object.keys(lasting)));
  } catch (forbidden) {
    // They then last for this visit.
  }
  tell("choices");
  showChoices();
  tell("stirred");
}

/** @param {HTMLInputElement} control @param {unknown} was */
function valueOf(control, was) {
  if (typeof was !== "number") return control.type === "checkbox" ? control.checked : control.value;
  const number = parseFloat(control.value);
  if (Number.isNaN(number)) return was;
  if ("logarithmic" in control.dataset) return Number((10 ** number).toPrecision(2));
  return control.max ? Math.max(Number(control.min), Math.min(number, Number(control.max))) : number;
}

export function bindChoices() {
  for (const control of controls("[data-choice]")) {
    control.addEventListener(control.type === "range" ? "input" : "change", () => {
      const name = control.dataset.choice || "";
      choose({ [name]: valueOf(control, byName[name]) });
    });
  }
  showChoices();
}
