// A sector's atlas: its paint map and its world-space map, side by side.
import { channelName } from "./brush.js";
import { on, paced } from "./bus.js";
import { choices, choose } from "./choices.js";
import { element, find, setText } from "./dom.js";
import { Kind, ask, call, isSector, nameOf, sectors, showPicture } from "./engine.js";

const POSITIONS = -1;
const SMALL_PIXELS = 256;
const LARGE_PIXELS = 768;

const card = element("atlas");
const [paint, world] = ["paint", "world"].map((name) => find(`atlas-${name}`, HTMLCanvasElement));

let sector = 0;

/** Along the side of the square that is shown. */
let texels = 1;

/** What the world-space map was drawn of; empty when meshes have changed since. */
let drawnOf = "";

/** @param {number} count of texels */
const share = (count) => `${100 * count / texels}%`;

/** @param {import("./core.js").Under | null} under */
export function showAtlasPointer(under) {
  if (card.hidden) return;
  const texel = under && under.mesh && under.surface === sector ? under.texel : null;
  card.style.setProperty("--shows-texel", texel ? "block" : "none");
  if (texel) card.style.setProperty("--texel", `${share(texel[1])} auto auto ${share(texel[0])}`);
}

function showPlots() {
  const meshes = ask("meshes", sector);
  const [width, height] = [2, 3].map((edge) => meshes.reduce((most, { plot }) => Math.max(most, plot[edge]), 0));
  texels = Math.max(width, height, 1);
  setText("atlas-facts", `${nameOf(Kind.SURFACE, sector)}, ${width} × ${height}`);
  const selected = choices.tool === "meshes" && meshes.find(({ id }) => id === choices.mesh);
  card.style.setProperty("--shows-plot", selected ? "block" : "none");
  if (!selected) return;
  const [x0, z0, x1, z1] = selected.plot;
  card.style.setProperty("--plot", [z0, texels - x1, texels - z1, x0].map(share).join(" "));
}

/** The world-space map is slow to make and seldom changes. It also cuts the charts out of the paint map. */
function showMaps() {
  const side = choices.largeAtlas ? LARGE_PIXELS : SMALL_PIXELS;
  if (drawnOf !== `${sector} ${side}`) {
    drawnOf = `${sector} ${side}`;
    paint.width = paint.height = world.width = world.height = side;
    showPicture(call("atlas", sector, POSITIONS, side), world);
  }
  showPicture(call("atlas", sector, choices.channel, side), paint);
  const context = paint.getContext("2d");
  if (!context) return;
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
