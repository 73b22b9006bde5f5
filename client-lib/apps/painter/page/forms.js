// Forms of settings, made from the core's tables of fields.
import { make, refill } from "./dom.js";
import { Kind, ask, mayPaint } from "./engine.js";
import { complain } from "./notices.js";
import { labelOf } from "./wording.js";

/** @typedef {import("./core.js").Field} Field */
/** @typedef {{controls: (HTMLInputElement | HTMLSelectElement)[], show: (numbers: number[]) => void, read: () => unknown}} Editor */

/** @param {{id: number, name: string}[]} options @returns {Editor} */
function listEditor(options) {
  const list = make("select", {}, ...options.map(({ id, name }) => make("option", { value: String(id) }, name)));
  return { controls: [list], show: ([id]) => (list.value = String(id)), read: () => options[list.selectedIndex].name };
}

/** @returns {Editor} */
function switchEditor() {
  const box = make("input", { type: "checkbox" });
  return { controls: [box], show: ([on]) => (box.checked = on !== 0), read: () => box.checked };
}

/**
 * An optional one is "none" while the box beside it is clear.
 * @param {Field} field @returns {Editor}
 */
function colourEditor(field) {
  const well = make("input", { type: "color", value: "#808080" });
  const box = make("input", { type: "checkbox", checked: true });
  box.setAttribute("aria-label", `Has its own ${labelOf(field.name).toLowerCase()}`);
  well.addEventListener("change", () => (box.checked = true));
  return {
    controls: field.optional ? [box, well] : [well],
    show(parts) {
      box.checked = parts.length > 0;
      if (box.checked) well.value = `#${parts.map((part) => Math.round(part * 255).toString(16).padStart(2, "0")).join("")}`;
    },
    read: () => (box.checked ? [1, 3, 5].map((at) => Number((parseInt(well.value.slice(at, at + 2), 16) / 255).toFixed(3))) : null),
  };
}

/**
 * Emptying any part of an optional setting makes it "none". An emptied part of another keeps its number.
 * @param {Field} field @returns {Editor}
 */
function numberEditor(field) {
  const boxes = Array.from({ length: field.count }, () => make("input", { type: "number", min: String(field.low),
    max: String(field.high), step: field.type === "integer" ? "1" : "any", placeholder: field.optional ? "none" : "" }));

  /** @type {number[]} */
  let shown = [];
  return {
    controls: boxes,
    show(numbers) {
      shown = numbers;
      boxes.forEach((box, index) => (box.value = numbers.length === 0 ? "" : String(Number(numbers[index].toPrecision(10)))));
    },
    read() {
      if (field.optional && shown.length > 0 && boxes.some((box) => !box.value)) return null;
      const numbers = boxes.map((box, index) => Number(box.value || shown[index] || 0));
      return field.count === 1 ? numbers[0] : numbers;
    },
  };
}

/** @param {Field} field */
function editorFor(field) {
  if (field.type === "choice") return listEditor(field.choices.map((name, id) => ({ id, name })));
  if (field.type === "preset") return listEditor(ask("names", Kind.PRESET));
  if (field.type === "switch") return switchEditor();
  return field.name.includes("colour") ? colourEditor(field) : numberEditor(field);
}

/**
 * Gives a function that shows one thing's settings in `container`, and leaves alone what is being typed.
 * @param {HTMLElement} container @param {number} kind
 * @param {(id: number, settings: object) => Promise<unknown>} save
 * @param {(name: string, settings: import("./core.js").Settings) => boolean} wanted
 */
export function settingsForm(container, kind, save, wanted = () => true) {
  const fields = ask("fields", kind);

  /** @type {Map<string, Editor>} */
  const editors = new Map();

  /** @param {Field} field @param {number} id */
  function rowFor(field, id) {
    const editor = editorFor(field);
    const label = labelOf(field.name);
    editors.set(field.name, editor);
    editor.controls.forEach((control, index) => {
      const name = control.type === "number" && field.count > 1 ? `${label} ${index + 1}` : label;
      if (!control.hasAttribute("aria-label")) control.setAttribute("aria-label", name);
      control.disabled = !mayPaint();
      control.oninput = () => (control.dataset.typed = "");
      control.onchange = () => save(id, { [field.name]: editor.read() }).catch(complain).then(() => {
        delete control.dataset.typed;
        show(shownId);
      });
    });
    return make("div", { className: "field", title: field.help }, make("span", {}, label), make("div", {}, ...editor.controls));
  }

  let shownId = 0;

  /** @param {number} id */
  function show(id) {
    const settings = ask("settings", kind, id);
    const shown = settings ? fields.filter((field) => field.name in settings && wanted(field.name, settings)) : [];
    shownId = id;
    refill(container, [id, shown.map((field) => field.name), mayPaint(), ask("names", Kind.PRESET)], () => {
      editors.clear();
      return shown.map((field) => rowFor(field, id));
    });
    for (const [name, editor] of editors)
      if (settings && !editor.controls.some((control) => "typed" in control.dataset)) editor.show(settings[name]);
  }
  return show;
}
