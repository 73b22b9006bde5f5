// A form's row for a file that a thing keeps, such as a species' texture.
import { button, make } from "./dom.js";
import { request } from "./engine.js";
import { complain } from "./notices.js";
import { importFiles } from "./uploads.js";
import { labelOf } from "./wording.js";

/**
 * Adds the row to `container`, and gives a function that shows whether there is a file. One can be chosen, or dropped on it.
 * @param {HTMLElement} container @param {string} command @param {string} argument that takes the file
 * @param {() => string} name of the thing @param {boolean} removable
 */
export function attachmentRow(container, command, argument, name, removable = true) {
  const label = labelOf(argument);
  const picker = make("input", { type: "file", id: `${command.split(".")[0]}-${argument}` });
  const remove = button("×", () => request(command, { name: name(), [argument]: false }).catch(complain), "quiet");
  const state = make("span");
  picker.onchange = () => importFiles(command, { name: name() }, [...picker.files || []], argument)
    .catch(complain).then(() => (picker.value = ""));
  picker.setAttribute("aria-label", label);
  remove.setAttribute("aria-label", `Remove the ${label.toLowerCase()}`);
  container.append(make("div", { className: "field edits" }, make("span", {}, label),
    make("div", {}, make("div", { className: "slot" }, state, picker), remove)));
  return (/** @type {boolean} */ present) => {
    state.textContent = present ? "Replace…" : "Choose or drop a file…";
    state.className = present ? "filled" : "";
    remove.hidden = !present || !removable;
  };
}
