// Shows the core's marks over the picture: rings, locks, volumes, handles and names.
import { showAtlasPointer } from "./atlas.js";
import { showHint } from "./brush.js";
import { choices } from "./choices.js";
import { element, find, make, setText } from "./dom.js";
import { Mode, ask } from "./engine.js";
import { selection } from "./handles.js";
import { region } from "./region.js";

/** @typedef {import("./core.js").Mark} Mark */

const lines = find("lines", SVGSVGElement);

/** @type {Record<string, string>} */
const HANDLE_TITLES = { "move": "Move", "lift": "Raise or lower", "turn": "Turn", "point": "Move this point",
  "slide-x": "Move along X", "slide-z": "Move along Z", "scale": "Scale" };

let shown = "";

/**
 * A colleague's colour, the same on every page. It is never green or yellow, which grass would hide.
 * @param {number} id
 */
export const colourOf = (id) => `hsl(${180 + (id * 126.1) % 204} 85% 68%)`;

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} shape @param {Mark} mark
 */
function dress(shape, mark) {
  Object.assign(shape.dataset, { kind: mark.kind, id: mark.id });
  if (mark.kind === "colleague") shape.style.setProperty("--ink", colourOf(mark.id));
  return shape;
}

/** @param {Mark} mark */
function lineOf(mark) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", mark.path);
  return dress(path, mark);
}

/**
 * A handle's label is its sort.
 * @param {Mark} mark
 */
function tagOf(mark) {
  const { label = "", at = [0, 0] } = mark;
  const tag = mark.kind === "handle"
    ? make("span", { className: label, title: HANDLE_TITLES[label] || "Size" })
    : make("span", {}, label);
  tag.style.left = `${at[0]}px`;
  tag.style.top = `${at[1]}px`;
  return dress(tag, mark);
}

function showReadings() {
  const under = ask("under");
  setText("place", under ? `X ${under.at[0].toFixed(1)}   Y ${under.at[1].toFixed(1)}   Z ${under.at[2].toFixed(1)}` : "");
  showHint(under);
  showAtlasPointer(under);
  if (choices.mode === Mode.WALK)
    setText("counters", Object.entries(ask("stomp_counters")).map(([name, count]) => `${count}\t${name}`).join("\n"));
}

export function showMarks() {
  const marks = ask("marks", choices.tool === "volumes" || choices.tab === "volumes", ...selection());
  const corners = region();
  if (corners) marks.push(...ask("region_mark", corners[0], corners[1], corners[2], corners[3]));
  showReadings();
  const text = JSON.stringify(marks);
  if (text === shown) return;
  shown = text;
  lines.replaceChildren(...marks.map(lineOf));
  element("tags").replaceChildren(...marks.filter((mark) => mark.at).map(tagOf));
}
