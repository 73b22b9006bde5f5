// Carries the replica's bytes over a websocket, and connects again whenever that is lost.
import { on, tell } from "./bus.js";
import { command, level, levelPath, token } from "./daemon.js";
import { bytesAt, call, handOver, spreadNews } from "./engine.js";
import { cover } from "./notices.js";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
const FORBIDDEN = 403;

/** The daemon sends a pulse every second. After so many without a word, the line is in doubt; and after so many, dead. */
const DOUBTFUL_S = 3;
const DEAD_S = 6;

/** A slow line can take longer than that over one large message, so each try in a row is given more time. */
const LONGEST_SILENCE_S = 60;

/** After any other reason to end it, connecting again is of no use. A revoked token can be replaced. */
const MAY_PASS = ["network", "not-ready", "io", "no-memory", "forbidden"];

/** @type {WebSocket | null} */
let socket = null;
let pauseMs = FIRST_PAUSE_MS;
let silentSeconds = 0;
let patienceSeconds = DEAD_S;

export const isSilent = () => silentSeconds >= DOUBTFUL_S;

/** Of what has been handed to the browser. */
export const unsentBytes = () => (socket ? socket.bufferedAmount : NaN);

/** @param {string} reason */
const giveUp = (reason) => cover("This level cannot be shown", reason);

export function flush() {
  if (!socket || socket.readyState !== WebSocket.OPEN) return;
  for (let address; (address = call("take_outgoing"));) socket.send(bytesAt(address, call("outgoing_size")));
}

/** @param {boolean} tryAgain */
function hangUp(tryAgain) {
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  silentSeconds = 0;
  call("disconnected");
  tell("stirred");
  if (tryAgain) setTimeout(reconnect, pauseMs);
  pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
}

/** @param {MessageEvent<ArrayBuffer>} event */
function receive(event) {
  silentSeconds = 0;
  handOver(event.data);
  call("receive");
  const dismissal = spreadNews();
  tell("stirred");
  if (!dismissal) return;
  const mayPass = MAY_PASS.includes(dismissal.code);
  if (!mayPass) giveUp(dismissal.message);
  hangUp(mayPass);
}

/** It counts its own calls and not the clock, so a page that was busy or asleep does not blame the line. */
export function countSilence() {
  if (!socket || ++silentSeconds < DOUBTFUL_S) return;
  tell("stirred");
  if (silentSeconds < patienceSeconds) return;
  patienceSeconds = Math.min(2 * patienceSeconds, LONGEST_SILENCE_S);
  hangUp(true);
}

/** The first call need not wait for the core: the daemon speaks second, and a socket that it refused is dialled again. */
export function dial() {
  const url = location.origin.replace(/^http/, "ws") + `${levelPath()}/live`;
  socket = new WebSocket(url, /^\w+$/.test(token()) ? ["sward", `bearer.${token()}`] : ["sward"]);
  socket.binaryType = "arraybuffer";
  return socket;
}

function connect() {
  const opened = socket && socket.readyState <= WebSocket.OPEN ? socket : dial();
  opened.onopen = flush;
  opened.onmessage = receive;
  opened.onclose = () => hangUp(true);
  flush();
}

/** A page is not told why a websocket was refused, so this finds out over HTTP, and logs in if it must. */
function reconnect() {
  command("who", {}, level, 1000 * DEAD_S).then(connect, (error) => (error.status === FORBIDDEN ? giveUp(error.message) : connect()));
}

export function startLine() {
  on(["online"], () => (pauseMs = FIRST_PAUSE_MS));
  on(["synced"], () => (patienceSeconds = DEAD_S));
  on(["stirred"], () => queueMicrotask(flush));
  // A browser may keep a page that was left, socket and all, and colleagues would go on seeing its artist.
  addEventListener("pagehide", () => hangUp(true));
  setInterval(countSilence, 1000);
  connect();
}
