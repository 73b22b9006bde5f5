// The region that locks, the history and restores apply to: dragged out on the ground, or typed.
import { tell } from "./bus.js";
import { element, input } from "./dom.js";
import { ask, call } from "./engine.js";

const fields = ["x0", "z0", "x1", "z1"].map((name) => input(`region-${name}`));

/** X0, Z0, X1 and Z1; or null for none. */
export function region() {
  const corners = fields.map((field) => field.valueAsNumber);
  return corners.every(Number.isFinite) && corners[0] !== corners[2] && corners[1] !== corners[3] ? corners : null;
}

/** As a command's arguments. */
export const inRegion = () => (region() ? { region: region() } : {});

function changed() {
  element("lock-add").textContent = region() ? "Lock the region" : "Lock the whole level";
  tell("choices");
  tell("stirred");
}

/** @param {number[]} corners */
function setRegion(corners) {
  fields.forEach((field, index) => (field.value = corners.length ? corners[index].toFixed(1) : ""));
  changed();
}

/** @returns {import("./pointer.js").Drag | null} */
export function dragRegion() {
  const from = ask("under");
  setRegion([]);
  return from && {
    move({ x, y }) {
      call("hover", true, x, y);
      const to = ask("under");
      if (to) setRegion([Math.min, Math.max].flatMap((end) => [0, 2].map((axis) => end(from.at[axis], to.at[axis]))));
    },
  };
}

export function startRegion() {
  for (const field of fields) field.addEventListener("change", changed);
  element("region-clear").onclick = () => setRegion([]);
}
