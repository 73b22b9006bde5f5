// A sector's atlas: its paint map and its world-space map, side by side.
import { channelName } from "./brush.js";
import { on, paced } from "./bus.js";
import { choices, choose } from "./choices.js";
import { element, find, setText } from "./dom.js";
import { Kind, ask, call, isSector, nameOf, sectors, showPicture } from "./engine.js";

const POSITIONS = -1;
const SMALL_PIXELS = 256;
const LARGE_PIXELS = 768;

/** A barren chart must still stand out from the gaps around it. */
const DARKEST = "#363b42";

const card = element("atlas");
const [paint, world] = ["paint", "world"].map((name) => find(`atlas-${name}`, HTMLCanvasElement));

let sector = 0;

/** The square of texels that is shown, which has all the meshes' plots in its middle. */
let square = { x: 0, z: 0, texels: 1 };

/** What the world-space map was drawn of; empty when meshes have changed since. */
let drawnOf = "";

/** @param {number[]} rectangle X0, Z0, X1 and Z1 in texels @returns {string} its place in the square, for CSS */
function insetOf([x0, z0, x1, z1]) {
  const { x, z, texels } = square;
  return [z0 - z, x + texels - x1, z + texels - z1, x0 - x].map((count) => `${100 * count / texels}%`).join(" ");
}

/** @param {"texel" | "plot"} name @param {number[] | null} rectangle */
function showMarker(name, rectangle) {
  card.style.setProperty(`--shows-${name}`, rectangle ? "block" : "none");
  if (rectangle) card.style.setProperty(`--${name}`, insetOf(rectangle));
}

/** @param {import("./core.js").Under | null} under */
export function showAtlasPointer(under) {
  if (!card.hidden) showMarker("texel", under && under.mesh && under.surface === sector ? [...under.texel, ...under.texel] : null);
}

function showPlots() {
  const meshes = ask("meshes", sector);
  const [x0, z0, x1, z1] = [Math.min, Math.min, Math.max, Math.max].map(
    (outer, edge) => (meshes.length > 0 ? outer(...meshes.map(({ plot }) => plot[edge])) : 0));
  const texels = Math.max(x1 - x0, z1 - z0, 1);
  square = { x: (x0 + x1 - texels) >> 1, z: (z0 + z1 - texels) >> 1, texels };
  setText("atlas-facts", `${nameOf(Kind.SURFACE, sector)}, ${x1} × ${z1}`);
  const selected = choices.tool === "meshes" && meshes.find(({ id }) => id === choices.mesh);
  showMarker("plot", selected ? selected.plot : null);
}

/** @param {number} channel @param {HTMLCanvasElement} canvas */
const drawMap = (channel, canvas) => showPicture(call("atlas", sector, channel, square.x, square.z, square.texels, canvas.width), canvas);

/** The world-space map is slow to make and seldom changes. It also cuts the charts out of the paint map. */
function showMaps() {
  const side = choices.largeAtlas ? LARGE_PIXELS : SMALL_PIXELS;
  if (drawnOf !== `${sector} ${side}`) {
    drawnOf = `${sector} ${side}`;
    paint.width = paint.height = world.width = world.height = side;
    drawMap(POSITIONS, world);
  }
  drawMap(choices.channel, paint);
  const context = paint.getContext("2d");
  if (!context) return;
  context.globalCompositeOperation = "lighten";
  context.fillStyle = DARKEST;
  context.fillRect(0, 0, side, side);
  context.globalCompositeOperation = "destination-in";
  context.drawImage(world, 0, 0);
  setText("atlas-channel", channelName());
}

/** It is of the sector that was chosen last. */
function show() {
  sector = [choices.surface, sector].find(isSector) || (sectors()[0] || { id: 0 }).id;
  element("atlas-switch").hidden = !sector;
  card.hidden = !sector || !choices.atlas;
  card.classList.toggle("large", choices.largeAtlas);
  if (card.hidden) return;
  showPlots();
  showMaps();
}

export function startAtlas() {
  on(["settings", "meshes"], () => (drawnOf = ""));
  on(["choices", "settings", "meshes", "texels"], paced(250, show));
  element("atlas-close").onclick = () => choose({ atlas: false });
}
