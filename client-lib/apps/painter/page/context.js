// The WebGL context: opening it to suit the GPU, and living through its loss.
import { tell } from "./bus.js";
import { choices } from "./choices.js";
import { find } from "./dom.js";
import { adoptContext, call } from "./engine.js";
import { cover } from "./notices.js";
import { expectSlowGpu } from "./quality.js";

/** @type {WebGLContextAttributes} */
const ATTRIBUTES = { alpha: false, powerPreference: "high-performance" };

/** @type {WebGL2RenderingContext | null} */
let gl = null;
let shadows = true;

export const picture = () => find("picture", HTMLCanvasElement);

export const liveContext = () => (gl && !gl.isContextLost() ? gl : null);

/** @param {WebGL2RenderingContext} context */
function isSoftware(context) {
  const names = context.getExtension("WEBGL_debug_renderer_info");
  return names !== null && /SwiftShader|llvmpipe|softpipe|Basic Render|Software/.test(context.getParameter(names.UNMASKED_RENDERER_WEBGL));
}

/**
 * A GPU that is only software gets neither shadows nor smooth edges, unless high detail was chosen before. A canvas keeps
 * the context that it first gave, so smooth edges take a second one.
 */
export function openContext() {
  gl = picture().getContext("webgl2", { ...ATTRIBUTES, antialias: false });
  if (!gl) {
    cover("This browser has no WebGL 2", "The painter needs it to draw. Use a current Chrome, Edge, Firefox or Safari, " +
      "and turn on graphics acceleration in its settings. The panels work without it.");
    return;
  }
  const software = isSoftware(gl);
  if (software) expectSlowGpu();
  shadows = !software || choices.quality === "high";
  if (!shadows) return;
  picture().replaceWith(picture().cloneNode());
  gl = picture().getContext("webgl2", { ...ATTRIBUTES, antialias: true });
}

function handToCore() {
  if (!gl) return;
  adoptContext(gl);
  call("gain_context", shadows);
  tell("stirred");
}

export function useContext() {
  picture().addEventListener("webglcontextlost", (event) => {
    event.preventDefault();
    call("lose_context");
    cover("The graphics driver was reset", "Your work is safe. The picture comes back by itself.");
  });
  picture().addEventListener("webglcontextrestored", () => {
    cover("");
    handToCore();
  });
  handToCore();
}
