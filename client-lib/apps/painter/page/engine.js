// The way into the core, which is C: core/painter.h says what each call does.
import { tell } from "./bus.js";
import load from "./core.js";
import { notify } from "./notices.js";
import { forArtists } from "./wording.js";

/** @typedef {import("./core.js").Calls} Calls */
/** @typedef {import("./core.js").Questions} Questions */

export const Kind = { LEVEL: 0, SPECIES: 1, PRESET: 2, SURFACE: 3, VOLUME: 4, MESH: 5 };
export const LEVEL_ID = 1;
export const Role = { VIEWER: 0, BUILDER: 1, PAINTER: 2, ADMIN: 3 };
export const Mode = { FREE: 0, MAP: 1, WALK: 2 };
export const Gesture = { ORBIT: 0, LOOK: 1, PAN: 2, ZOOM: 3 };
export const Preview = { LIVE: 0, OFF: 1, BAKE: 2 };

/** @type {import("./core.js").Core} */
let core;
let painter = 0;

/** @type {Map<number, {resolve: (reply: any) => void, reject: (error: Error) => void}>} */
const pending = new Map();

/** @param {string} artist */
export async function startEngine(artist) {
  core = await load();
  painter = core.ccall("painter_create", "number", ["string"], [artist]);
  if (!painter) throw new Error(`"${artist}" cannot be an artist's name. Open the levels, and choose another.`);
}

/** @param {unknown[]} values */
const typesOf = (values) => ["number", ...values.map((value) => (typeof value === "string" ? "string" : "number"))];

/**
 * @template {keyof Calls} Name
 * @param {Name} name @param {Calls[Name]} values
 */
export function call(name, ...values) {
  return core.ccall(`painter_${name}`, "number", typesOf(values), [painter, ...values]);
}

/**
 * @template {keyof Questions} Name
 * @param {Name} name @param {Parameters<Questions[Name]>} values
 * @returns {ReturnType<Questions[Name]>}
 */
export function ask(name, ...values) {
  return JSON.parse(core.ccall(`painter_${name}`, "string", typesOf(values), [painter, ...values]));
}

/**
 * For the next call that takes bytes.
 * @param {ArrayBuffer} bytes
 */
export function handOver(bytes) {
  const address = call("room", bytes.byteLength);
  if (!address && bytes.byteLength > 0) throw new Error("The page is out of memory.");
  core.HEAPU8.set(new Uint8Array(bytes), address);
}

/** @param {number} address @param {number} size */
export const bytesAt = (address, size) => core.HEAPU8.slice(address, address + size);

/**
 * Copies a square picture of the core's onto a canvas, which is kept off the GPU so that it never waits for a frame.
 * @param {number} address @param {HTMLCanvasElement} canvas
 */
export function showPicture(address, canvas) {
  const context = address && canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return;
  const pixels = new Uint8ClampedArray(bytesAt(address, canvas.width * canvas.width * 4).buffer);
  context.putImageData(new ImageData(pixels, canvas.width), 0, 0);
}

/** @param {WebGL2RenderingContext} context */
export function adoptContext(context) {
  core.GL.makeContextCurrent(core.GL.registerContext(context, { majorVersion: 2, enableExtensionsByDefault: false }));
}

/** @param {string} message of the daemon's */
export const reworded = (message) => forArtists(message, (id) => nameOf(Kind.PRESET, id));

/**
 * Passes on what has happened in the core.
 * @returns {import("./core.js").News | undefined} why the connection must end, if it must
 */
export function spreadNews() {
  const all = ask("news");
  for (const news of all) {
    const asker = pending.get(news.batch);
    pending.delete(news.batch);
    if (news.type === "reply" && asker) asker.resolve(news.reply);
    else if (news.type === "refused" && asker) asker.reject(new Error(reworded(news.message)));
    else if (news.type === "refused") notify(reworded(news.message), "error");
    else if (!("batch" in news)) tell(/** @type {import("./bus.js").Topic} */ (news["type"]));
  }
  if (all.some((news) => ["settings", "texels", "reply"].includes(news.type))) tell("edited");
  return all.find((news) => news.type === "dismissed");
}

/** @param {number} batch @returns {Promise<any>} */
function replyTo(batch) {
  tell("stirred");
  if (!batch) return Promise.reject(new Error("Nothing was changed."));
  return new Promise((resolve, reject) => pending.set(batch, { resolve, reject }));
}

/**
 * A command that edits. It outlasts a lost connection.
 * @param {string} name @param {object} parameters
 */
export function request(name, parameters = {}) {
  return replyTo(call("request", name, JSON.stringify(parameters)));
}

/**
 * Gives what a command's `files` lists.
 * @param {File} file
 */
export async function upload(file) {
  handOver(await file.arrayBuffer());
  const reply = await replyTo(call("upload"));
  return { upload: reply.upload, name: file.name };
}

export const mayPaint = () => ask("state").role >= Role.PAINTER;

/** @param {number} surface */
export const isSector = (surface) => (ask("settings", Kind.SURFACE, surface) || { kind: [0] }).kind[0] === 1;

export const sectors = () => ask("names", Kind.SURFACE).filter(({ id }) => isSector(id));

/**
 * What commands know it by: a volume may have no name.
 * @param {number} kind @param {number} id
 */
export function nameOf(kind, id) {
  const found = ask("names", kind).find((each) => each.id === id);
  return found && found.name ? found.name : String(id);
}

/**
 * The first of "stem-1", "stem-2" and so on that is not taken.
 * @param {number} kind @param {string} stem
 */
export function freeName(kind, stem) {
  const taken = new Set(ask("names", kind).map((each) => each.name));
  let number = 1;
  while (taken.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}
