// Thumbnails of species and presets. The renderer takes them in a corner of the view, just before a frame.
import { tell } from "./bus.js";
import { make } from "./dom.js";
import { call, showPicture } from "./engine.js";

const SIDE = 112;
const MOST_PER_FRAME = 12;

/** @type {Map<HTMLCanvasElement, {kind: number, id: number}>} */
const wanted = new Map();

/**
 * A canvas that is filled in once it is on show.
 * @param {number} kind @param {number} id
 */
export function thumbnail(kind, id) {
  const canvas = make("canvas", { width: SIDE, height: SIDE });
  wanted.set(canvas, { kind, id });
  tell("stirred");
  return canvas;
}

/**
 * Any that it takes ask for another frame, and so for the rest.
 * @param {number} room the view's shorter side
 */
export function takeThumbnails(room) {
  for (const canvas of wanted.keys()) if (!canvas.isConnected) wanted.delete(canvas);
  for (const [canvas, { kind, id }] of [...wanted].filter(([each]) => each.offsetParent).slice(0, MOST_PER_FRAME)) {
    wanted.delete(canvas);
    canvas.width = canvas.height = Math.min(SIDE, room);
    showPicture(call("thumbnail", kind, id, canvas.width), canvas);
  }
}
