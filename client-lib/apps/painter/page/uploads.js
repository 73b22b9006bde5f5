// Commands that take files, or take a while: their progress, and their warnings.
import { request, reworded, upload } from "./engine.js";
import { unsentBytes } from "./line.js";
import { beginWork, notify } from "./notices.js";

const PROGRESS_MS = 100;

/** @param {File[]} files */
export const bytesOf = (files) => files.reduce((sum, file) => sum + file.size, 0);

/** @param {File[]} files @param {ReturnType<typeof beginWork>} work */
async function uploadAll(files, work) {
  const uploads = [];
  for (const file of files) {
    const through = bytesOf(files.slice(0, uploads.length + 1));
    const doing = `Sending ${file.name}`;
    work.show(doing, (through - file.size) / bytesOf(files));
    const timer = setInterval(() => unsentBytes() && work.show(doing, (through - unsentBytes()) / bytesOf(files)), PROGRESS_MS);
    uploads.push(await upload(file).finally(() => clearInterval(timer)));
  }
  return uploads;
}

/**
 * Uploads files, runs the command that takes them, and shows what the daemon warns of or had to guess.
 * @param {string} command @param {File[]} files @param {string} doing what is shown while the daemon works
 * @param {(uploads: object[]) => object} parametersFor
 */
export async function runWithFiles(command, files, doing, parametersFor) {
  const work = beginWork();
  try {
    const uploads = await uploadAll(files, work);
    work.show(doing);
    const reply = await request(command, parametersFor(uploads));
    for (const text of [...reply.warnings || [], ...reply.guesses || []]) notify(reworded(text), "warning");
    return reply;
  } finally {
    work.end();
  }
}

/** @param {string} command @param {object} parameters @param {File[]} files @param {string} argument that lists them */
export function importFiles(command, parameters, files, argument = "files") {
  if (files.length === 0) return runWithFiles(command, [], "Working", () => parameters);
  return runWithFiles(command, files, `Reading ${files[0].name}`, (uploads) => ({ ...parameters, [argument]: uploads }));
}
