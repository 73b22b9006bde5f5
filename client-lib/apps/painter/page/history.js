// The history and the snapshots. Both narrow to the region while there is one.
import { on, paced } from "./bus.js";
import { choices } from "./choices.js";
import { command } from "./daemon.js";
import { button, element, input, onSubmit, refill, row, setText, timeText } from "./dom.js";
import { request } from "./engine.js";
import { complain } from "./notices.js";
import { inRegion, region } from "./region.js";
import { importFiles } from "./uploads.js";

const PAGE = 50;
const MOST_ACTIONS = 10000;

let limit = PAGE;

/** @param {{time: number, artist: string, what: string, subject: string, undone: boolean, target: ?number}} action */
function actionRow({ time, artist, what, subject, undone }) {
  const made = row(`${what} ${subject}`, `${artist}, ${timeText(time * 1000)}${undone ? ", undone" : ""}`);
  made.classList.toggle("undone", undone);
  return made;
}

/** @param {{name: string, artist: string, time: number}} snapshot */
function snapshotRow({ name, artist, time }) {
  const restore = () => importFiles("snapshot.restore", { name, ...inRegion() }, []).catch(complain);
  const forget = () => confirm(`Remove the snapshot "${name}"? This cannot be undone.`) &&
    request("snapshot.remove", { name }).catch(complain);
  const remove = button("×", forget, "quiet edits");
  remove.setAttribute("aria-label", `Remove the snapshot ${name}`);
  return row(name, `${artist}, ${timeText(time * 1000)}`,
    button(region() ? "Restore region" : "Restore all", restore, "edits"), remove);
}

async function show() {
  const [{ actions }, { snapshots }] = await Promise.all([command("history", { limit, ...inRegion() }), command("snapshot.list")]);
  actions.sort((/** @type {any} */ a, /** @type {any} */ b) => b.action - a.action);
  setText("history-title", region() ? "History of the region" : "History");
  refill(element("actions"), actions, () => actions.map(actionRow));
  refill(element("snapshots"), [snapshots, region() !== null], () => snapshots.map(snapshotRow));
  element("history-more").hidden = actions.length < limit;
}

export function startHistory() {
  // The status bar tells of a daemon that cannot be reached.
  const refresh = paced(500, () => choices.tab === "history" && show().catch(() => null));
  on(["edited", "synced", "choices"], refresh);
  onSubmit("snapshot-add", () => request("snapshot.create", { name: input("snapshot-name").value })
    .then(() => (input("snapshot-name").value = ""), complain));
  element("history-more").onclick = () => {
    limit = Math.min(2 * limit, MOST_ACTIONS);
    refresh();
  };
}
