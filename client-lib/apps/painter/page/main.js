// Starts the page.
import { startAtlas } from "./atlas.js";
import { startBakes } from "./bakes.js";
import { startBrush } from "./brush.js";
import { on, tell } from "./bus.js";
import { bindChoices, choices, choose } from "./choices.js";
import { openContext } from "./context.js";
import { bindLogin, level } from "./daemon.js";
import { startDrops } from "./drops.js";
import { startEngine } from "./engine.js";
import { startHistory } from "./history.js";
import { startImports } from "./imports.js";
import { startKeys } from "./keys.js";
import { bindLevels, enterUsualLevel, listLevels } from "./levels.js";
import { dial, startLine } from "./line.js";
import { startMeshImports } from "./mesh-imports.js";
import { startMeshes } from "./meshes.js";
import { cover, messageOf, panelsShown } from "./notices.js";
import { startPlants } from "./plants.js";
import { startPointer } from "./pointer.js";
import { startRegion } from "./region.js";
import { startStatus } from "./status.js";
import { startSurfaces } from "./surfaces.js";
import { startTeam } from "./team.js";
import { startView } from "./view.js";
import { startVolumes } from "./volumes.js";

const PARTS = [startLine, startStatus, startView, startBrush, startPointer, startKeys, startRegion, startImports, startMeshImports,
  startDrops];

/** These would only take time from the first picture, before which they are not shown. */
const PANELS = [startSurfaces, startMeshes, startAtlas, startPlants, startVolumes, startTeam, startHistory, startBakes];

function showTab() {
  for (const panel of document.querySelectorAll("section"))
    panel.hidden = panel.dataset.tab !== choices.tab;
}

async function start() {
  bindLogin();
  bindChoices();
  bindLevels();
  if (!level) return enterUsualLevel();
  document.body.classList.add("opening");
  // The core compiles and the daemon answers while the graphics driver starts.
  dial();
  const loaded = Promise.all([startEngine(choices.artist), listLevels()]);
  openContext();
  await loaded;
  on(["choices"], showTab);
  for (const startPart of PARTS) startPart();
  document.body.classList.add("started");
  choose({});
  await panelsShown;
  for (const startPanel of PANELS) startPanel();
  tell("team");
  tell("edited");
  return choose({});
}

start().catch((error) => cover("The painter cannot start", messageOf(error)));
