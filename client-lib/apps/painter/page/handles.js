// Dragging the selected volume or mesh by its handles.
import { choices, choose } from "./choices.js";
import { Kind, ask, call, nameOf, request } from "./engine.js";
import { saveMesh } from "./meshes.js";
import { complain } from "./notices.js";

/** @returns {[kind: number, id: number]} what the tool in use has selected; an id of 0 is nothing */
export function selection() {
  if (choices.tool === "meshes") return [Kind.MESH, choices.mesh];
  return [Kind.VOLUME, choices.tool === "volumes" ? choices.volume : 0];
}

/** @param {number} volume */
export function pointsOf(volume) {
  const { points } = ask("settings", Kind.VOLUME, volume) || { points: [] };
  return Array.from({ length: points.length / 2 }, (_, index) => points.slice(2 * index, 2 * index + 2));
}

/**
 * Only the latest position is sent, once the last has been answered. The whole drag is one action.
 * @param {number} kind @param {number} id @returns {import("./pointer.js").Drag}
 */
function dragLive(kind, id) {
  const command = kind === Kind.MESH ? "mesh.set" : "volume.set";
  const name = nameOf(kind, id);
  const points = kind === Kind.VOLUME ? pointsOf(id) : [];

  /** @type {object | null} */
  let latest = null;
  let sending = false;
  let continues = false;
  async function send() {
    for (sending = true; latest;) {
      const settings = latest;
      latest = null;
      continues = await request(command, { name, settings, continues }).then(() => true, complain) || continues;
    }
    sending = false;
  }
  return {
    move({ x, y }) {
      const moved = ask("drag", x, y);
      if (!moved) return;
      if (moved.point) points[moved.point[0]] = moved.point.slice(1);
      latest = moved.point ? { points } : moved;
      if (!sending) send();
    },
  };
}

/**
 * A mesh is charted again for each scale, so only the last is sent.
 * @param {number} mesh @returns {import("./pointer.js").Drag}
 */
function dragScale(mesh) {
  /** @type {object | null} */
  let latest = null;
  return {
    move: ({ x, y }) => (latest = ask("drag", x, y) || latest),
    end() {
      call("let_go");
      if (latest) saveMesh(mesh, latest).catch(complain);
    },
  };
}

/**
 * Null unless `target` is a handle. A click on a volume's lines or name selects it.
 * @param {EventTarget | null} target @param {import("./pointer.js").Touch} touch
 */
export function dragHandle(target, { x, y }) {
  if (!(target instanceof HTMLElement || target instanceof SVGElement)) return null;
  const { kind, id } = target.dataset;
  if (kind === "volume") choose({ volume: Number(id) });
  if (kind !== "handle" || !call("grip", ...selection(), Number(id), x, y)) return null;
  return target.classList.contains("scale") ? dragScale(choices.mesh) : dragLive(...selection());
}
