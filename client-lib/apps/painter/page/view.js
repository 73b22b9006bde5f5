// The picture. A frame is drawn only when something has changed, and not before the GPU has finished the last.
import { on, tell } from "./bus.js";
import { choices, choose } from "./choices.js";
import { liveContext, picture, useContext } from "./context.js";
import { element, setText } from "./dom.js";
import { Kind, Mode, ask, call, isSector, spreadNews } from "./engine.js";
import { travel } from "./keys.js";
import { flush } from "./line.js";
import { showMarks } from "./marks.js";
import { notify, showPanels } from "./notices.js";
import { noteFrame, quality } from "./quality.js";
import { takeThumbnails } from "./thumbnails.js";
import { counted } from "./wording.js";

/** After a stall, the camera moves no further than it would in this long. */
const LONGEST_STEP_S = 0.25;

const FIRST_GRASS_MS = 1000;

/** The panels wait no longer than this for the first picture. */
const OPENING_MS = 4000;

/** For tests and benchmarks. The times are when the first frame with blades went to the GPU, and was finished. */
export const drawn = { frames: 0, blades: 0, grassAskedAt: 0, grassAt: 0, idle: true };

/** @type {WebGLSync | null} */
let fence = null;
let firstChanceAt = 0;
let askedAt = 0;
let steppedAt = 0;
let windSeconds = 0;
let lastDetail = 0;

/** It asks for what the camera sees at once, since the next frame may be long in coming. */
function wake() {
  call("subscribe", quality().detail);
  if (!drawn.idle) return;
  drawn.idle = false;
  steppedAt = performance.now();
  requestAnimationFrame(step);
}

/** @param {WebGL2RenderingContext} context */
function gpuIsBusy(context) {
  if (!fence) return false;
  if (context.getSyncParameter(fence, context.SYNC_STATUS) === context.UNSIGNALED) return true;
  context.deleteSync(fence);
  fence = null;
  noteFrame(performance.now() - askedAt);
  showPanels();
  if (drawn.blades > 0 && !drawn.grassAt) drawn.grassAt = performance.now();
  setText("drawn", drawn.blades > 0 ? `${counted(drawn.blades, "blade")}, ${quality().name} detail` : "");
  return false;
}

/** On a slow GPU, a first frame without grass would only delay the one with it. */
function awaitsGrass() {
  if (drawn.frames > 0) return false;
  firstChanceAt = firstChanceAt || performance.now();
  return !call("sees_grass") && !ask("state").synced && performance.now() < firstChanceAt + FIRST_GRASS_MS;
}

/**
 * Returns whether it drew, or is about to.
 * @param {WebGL2RenderingContext} context
 */
function drawIfChanged(context) {
  const canvas = picture();
  const { detail, scale } = quality();
  const pixels = (choices.mode === Mode.MAP ? 1 : scale) * Math.min(devicePixelRatio, 2);
  const width = Math.max(1, Math.round(canvas.clientWidth * pixels));
  const height = Math.max(1, Math.round(canvas.clientHeight * pixels));
  if (canvas.width !== width || canvas.height !== height || detail !== lastDetail) {
    Object.assign(canvas, { width, height });
    call("resize", canvas.clientWidth, canvas.clientHeight);
    lastDetail = detail;
  }
  takeThumbnails(Math.min(width, height));
  const blows = (choices.animate || choices.sways) && choices.mode !== Mode.MAP;
  if (!call("prepare") && !blows) return false;
  if (awaitsGrass()) return true;

  const now = performance.now();
  const elapsedSeconds = (now - askedAt) / 1000;
  windSeconds += blows ? Math.min(elapsedSeconds, LONGEST_STEP_S) : 0;
  askedAt = now;
  drawn.blades = call("draw", width, height, detail, windSeconds, elapsedSeconds);
  drawn.frames++;
  element("opening").hidden = true;
  if (drawn.blades > 0 && !drawn.grassAskedAt) drawn.grassAskedAt = performance.now();
  fence = context.fenceSync(context.SYNC_GPU_COMMANDS_COMPLETE, 0);
  context.flush();
  return drawn.blades >= 0;
}

function step() {
  const now = performance.now();
  const travels = travel(Math.min((now - steppedAt) / 1000, LONGEST_STEP_S));
  steppedAt = now;
  const gl = liveContext();
  const draws = gl !== null && (gpuIsBusy(gl) || drawIfChanged(gl));
  call("subscribe", quality().detail);
  showMarks();
  spreadNews();
  flush();
  drawn.idle = !travels && !draws;
  if (!drawn.idle) requestAnimationFrame(step);
}

function applyChoices() {
  if (!call("set_mode", choices.mode)) {
    notify("There is no ground to walk on in the middle of the view.");
    choose({ mode: Mode.FREE });
  }
  call("set_looks", choices.preview, choices.overlay || choices.mode === Mode.MAP ? choices.channel : -1,
    choices.sways ? choices.tempo : 0);
  call("set_stomping", choices.stomp, choices.stompBounds);
  Object.assign(document.body.dataset, { tool: choices.tool, mode: choices.mode });
}

export function startView() {
  const canvas = picture();
  useContext();
  canvas.addEventListener("webglcontextlost", () => (fence = null));
  setTimeout(showPanels, OPENING_MS);
  on(["choices"], applyChoices);
  on(["stirred"], wake);
  on(["synced"], () => {
    element("empty").hidden = ask("names", Kind.MESH).length > 0 || ask("names", Kind.SURFACE).some(({ id }) => !isSector(id));
    if (!element("empty").hidden) showPanels();
  });
  new ResizeObserver(() => {
    call("resize", canvas.clientWidth, canvas.clientHeight);
    tell("stirred");
  }).observe(canvas);
}
