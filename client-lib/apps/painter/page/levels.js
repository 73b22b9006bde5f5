// Choosing or making a level, and the artist's name.
import { choices, choose } from "./choices.js";
import { command, get, level, logOut, token } from "./daemon.js";
import { element, find, input, make, onSubmit, setText } from "./dom.js";
import { messageOf } from "./notices.js";

const dialog = find("levels", HTMLDialogElement);

/** @param {string} name */
const linkTo = (name) => `/?level=${encodeURIComponent(name)}`;

/** @returns {Promise<{name: string, surfaces: string[]}[]>} */
export const listLevels = async () => (await (await get("/v1/levels")).json()).levels;

/** @param {unknown} error */
const showTrouble = (error) => setText("levels-trouble", messageOf(error));

async function openLevels() {
  const levels = await listLevels();
  element("level-list").replaceChildren(...levels.map(({ name, surfaces }) => make("li", {},
    make("a", { href: linkTo(name) }, make("b", {}, name), make("small", {}, surfaces.join(", ") || "Empty")))));
  element("artist-field").hidden = token() !== "";
  element("log-out").hidden = token() === "";
  dialog.showModal();
}

/** Goes to the level of the last visit, or to the only one; or else asks which. */
export async function enterUsualLevel() {
  const levels = await listLevels();
  const usual = levels.length === 1 ? levels[0] : levels.find(({ name }) => name === choices.level);
  if (usual) location.replace(linkTo(usual.name));
  else await openLevels();
}

export function bindLevels() {
  const artist = choices.artist;
  element("levels-open").onclick = () => openLevels().catch(showTrouble);
  element("levels-close").onclick = () => dialog.close();
  element("log-out").onclick = logOut;
  // A replica has one artist for its life.
  dialog.addEventListener("close", () => level && choices.artist !== artist && location.reload());
  onSubmit("level-add", () => {
    const name = input("level-name").value;
    const settings = { "left-handed": input("level-left-handed").checked };
    command("level.create", { settings }, name).then(() => location.assign(linkTo(name)), showTrouble);
  });
  if (level) choose({ level });
  setText("level-title", level || "Choose a level");
  document.title = level ? `${level} – sward` : "sward";
}
