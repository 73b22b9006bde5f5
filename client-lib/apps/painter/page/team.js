// Colleagues and locks.
import { on, paced, tell } from "./bus.js";
import { button, element, input, make, refill, row, timeText } from "./dom.js";
import { ask, call, request } from "./engine.js";
import { colourOf } from "./marks.js";
import { complain, notify } from "./notices.js";
import { inRegion } from "./region.js";

const MOST_BADGES = 8;

/** @param {number} id */
function goTo(id) {
  const colleague = ask("team").colleagues.find((each) => each.id === id);
  if (colleague && colleague.at.length > 0) call("look_at", colleague.at[0], colleague.at[1], colleague.at[2], 0);
  else notify("They have neither a brush nor a body on the ground just now.");
  tell("stirred");
}

/** @param {import("./core.js").Named} colleague */
function badge({ id, name }) {
  const made = button([...name][0].toUpperCase(), () => goTo(id), "badge");
  made.title = name;
  made.setAttribute("aria-label", `Go to ${name}`);
  made.style.background = colourOf(id);
  return made;
}

/** @param {import("./core.js").Lock} lock */
function lockRow({ id, name, until, region }) {
  const [width, depth] = [region[2] - region[0], region[3] - region[1]];
  const extent = width > 0 && width < 1e6 ? `${width.toFixed(0)} × ${depth.toFixed(0)} m` : "The whole level";
  return row(name, `${extent}, until ${timeText(until)}`,
    button("Unlock", () => request("lock.remove", { id }).catch(complain), "edits"));
}

function show() {
  const { colleagues, locks } = ask("team");
  const people = colleagues.map(({ id, name, doing }) => ({ id, name, doing }));
  refill(element("badges"), people.map(({ id }) => id), () => people.slice(0, MOST_BADGES).map(badge));
  refill(element("colleagues"), people, () => people.map((each) => {
    const made = row(each.name, each.doing);
    made.prepend(make("span", {}, badge(each)));
    return made;
  }));
  refill(element("locks"), locks, () => locks.map(lockRow));
}

export function startTeam() {
  on(["team"], paced(200, show));
  element("lock-add").onclick = () =>
    request("lock.add", { ...inRegion(), minutes: input("lock-minutes").valueAsNumber }).catch(complain);
}
