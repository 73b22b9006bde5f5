// The bake's state, baking, and the last bake as a preview.
import { on, paced, tell } from "./bus.js";
import { choices, choose } from "./choices.js";
import { command, get, levelPath } from "./daemon.js";
import { element, find, setText } from "./dom.js";
import { Preview, call, handOver } from "./engine.js";
import { complain, notify } from "./notices.js";

/** Others bake too, and the daemon keeps a current bake current, without any event. */
const LOOK_AGAIN_MS = 5000;
const PROGRESS_MS = 200;

/** @type {Record<string, string>} */
const TITLES = { "valid": "Bake is current", "missing-bake": "Not baked", "stale": "Bake is stale" };

let loaded = "";

async function loadPreview() {
  const { id } = await command("bake.state");
  if (!id) throw new Error("This level has no bake yet.");
  if (id === loaded) return;
  handOver(await (await get(`${levelPath()}/bakes/${id}/level.swardlevel`)).arrayBuffer());
  loaded = call("load_bake") ? id : "";
  tell("stirred");
}

function followPreview() {
  if (choices.preview !== Preview.BAKE) return;
  loadPreview().catch((error) => {
    complain(error);
    choose({ preview: Preview.LIVE });
  });
}

async function showState() {
  const { id, state, message } = await command("bake.state");
  element("bake-state").dataset.state = state === "valid" ? "good" : "warning";
  setText("bake-state", TITLES[state] || `Bake: ${state.replace(/-/g, " ")}`);
  // The way out that it names is a command, and here there is a button.
  setText("bake-reason", state === "valid" ? "" : message.replace(/; run "sward bake.*/, ""));
  element("bake-reason").title = message;
  if (id !== loaded) followPreview();
}

const refresh = paced(1000, () => showState().catch(() => null));

async function bake() {
  const [go, bar] = [find("bake", HTMLButtonElement), find("bake-progress", HTMLProgressElement)];
  const ticket = `painter-${Math.random()}`;
  const watch = setInterval(() => command("progress", { ticket }).then(({ done, total }) => {
    if (total > 0) bar.value = done / total;
  }, () => null), PROGRESS_MS);
  go.disabled = true;
  bar.hidden = false;
  bar.removeAttribute("value");
  await command("bake", { ticket }).then(
    ({ blades, size }) => notify(`Baked ${blades.toLocaleString()} blades, ${(size / 1e6).toFixed(1)} MB.`), complain);
  clearInterval(watch);
  go.disabled = false;
  bar.hidden = true;
  refresh();
}

export function startBakes() {
  on(["edited", "online"], refresh);
  setInterval(() => document.hidden || refresh(), LOOK_AGAIN_MS);
  element("preview").addEventListener("change", followPreview);
  element("bake").onclick = bake;
}
