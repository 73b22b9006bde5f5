// Whether the page is connected and its edits are saved, and what the artist's role lets it show.
import { on, paced } from "./bus.js";
import { choices, choose } from "./choices.js";
import { element, setText } from "./dom.js";
import { Role, ask } from "./engine.js";
import { isSilent } from "./line.js";

let wasOnline = false;

/** @param {string} id @param {string} text @param {"good" | "warning" | "bad"} state */
function showLamp(id, text, state) {
  setText(id, text);
  element(id).dataset.state = state;
}

function show() {
  const { online: welcomed, unsaved } = ask("state");
  const online = welcomed && !isSilent();
  const edits = `${unsaved} ${unsaved === 1 ? "edit" : "edits"}`;
  if (online) showLamp("connection", "Connected", "good");
  else if (welcomed) showLamp("connection", "No answer from the daemon", "bad");
  else showLamp("connection", wasOnline ? "Offline, reconnecting" : "Connecting", wasOnline ? "bad" : "warning");
  if (unsaved === 0) showLamp("saving", "Saved", "good");
  else showLamp("saving", online ? `Saving ${edits}` : `${edits} not saved`, online ? "warning" : "bad");
}

function takeRole() {
  const { role } = ask("state");
  document.body.classList.toggle("may-paint", role >= Role.PAINTER);
  document.body.classList.toggle("may-bake", role >= Role.BUILDER);
  choose({ tool: role < Role.PAINTER ? "look" : wasOnline ? choices.tool : "paint" });
  wasOnline = true;
}

export function startStatus() {
  on(["stirred"], paced(100, show));
  on(["online"], takeRole);
  addEventListener("beforeunload", (event) => {
    if (ask("state").unsaved > 0) event.preventDefault();
  });
}
