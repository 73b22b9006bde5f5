// Carries the replica's bytes over a websocket, and connects again whenever that is lost.
import { on, tell } from "./bus.js";
import { command, levelPath, token } from "./daemon.js";
import { bytesAt, call, handOver, spreadNews } from "./engine.js";
import { cover } from "./notices.js";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
const FORBIDDEN = 403;

/** After any other reason to end it, connecting again is of no use. A revoked token can be replaced. */
const MAY_PASS = ["network", "not-ready", "io", "no-memory", "forbidden"];

/** @type {WebSocket | null} */
let socket = null;
let pauseMs = FIRST_PAUSE_MS;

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
  call("disconnected");
  tell("stirred");
  if (tryAgain) setTimeout(reconnect, pauseMs);
  pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
}

/** @param {MessageEvent<ArrayBuffer>} event */
function receive(event) {
  handOver(event.data);
  call("receive");
  const dismissal = spreadNews();
  tell("stirred");
  if (!dismissal) return;
  const mayPass = MAY_PASS.includes(dismissal.code);
  if (!mayPass) giveUp(dismissal.message);
  hangUp(mayPass);
}

function connect() {
  const url = location.origin.replace(/^http/, "ws") + `${levelPath()}/live`;
  socket = new WebSocket(url, /^\w+$/.test(token()) ? ["sward", `bearer.${token()}`] : ["sward"]);
  socket.binaryType = "arraybuffer";
  socket.onopen = flush;
  socket.onmessage = receive;
  socket.onclose = () => hangUp(true);
}

/** A page is not told why a websocket was refused, so this finds out over HTTP, and logs in if it must. */
function reconnect() {
  command("who").then(connect, (error) => (error.status === FORBIDDEN ? giveUp(error.message) : connect()));
}

export function startLine() {
  on(["online"], () => (pauseMs = FIRST_PAUSE_MS));
  on(["stirred"], () => queueMicrotask(flush));
  // A browser may keep a page that was left, socket and all, and colleagues would go on seeing its artist.
  addEventListener("pagehide", () => hangUp(true));
  connect();
}
