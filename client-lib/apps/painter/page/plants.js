// Species and presets: their galleries and forms.
import { attachmentRow } from "./attachments.js";
import { on, paced } from "./bus.js";
import { choices, choose } from "./choices.js";
import { element, input, make, onSubmit, refill, setText } from "./dom.js";
import { Kind, ask, mayPaint, nameOf, request } from "./engine.js";
import { settingsForm } from "./forms.js";
import { complain } from "./notices.js";
import { thumbnail } from "./thumbnails.js";

let species = 0;

/**
 * A preset's weights, by the id of their species.
 * @param {number} preset
 */
function weightsOf(preset) {
  const pairs = (ask("settings", Kind.PRESET, preset) || { species: [] }).species;
  return new Map(Array.from({ length: pairs.length / 2 }, (_, index) => [pairs[2 * index], pairs[2 * index + 1]]));
}

/**
 * All that its thumbnail depends on.
 * @param {number} kind @param {number} id
 */
function looksOf(kind, id) {
  const mix = kind === Kind.PRESET ? [...weightsOf(id)] : [[id, 1]];
  return mix.map(([each, weight]) => [weight, ask("settings", Kind.SPECIES, each)]);
}

/** @param {string} name of its element @param {number} kind @param {number} chosen @param {(id: number) => void} pick */
function showGallery(name, kind, chosen, pick) {
  const all = ask("names", kind);
  refill(element(name), all, () => all.map(({ id, name: title }) => make("label", { title },
    make("input", { type: "radio", name, value: String(id), onchange: () => pick(id) }), make("div"), make("span", {}, title))));
  all.forEach(({ id }, index) => {
    const [radio, frame] = element(name).children[index].children;
    /** @type {HTMLInputElement} */ (radio).checked = id === chosen;
    refill(/** @type {HTMLElement} */ (frame), looksOf(kind, id), () => [thumbnail(kind, id)]);
  });
}

function showMix() {
  const weights = weightsOf(choices.preset);
  const all = ask("names", Kind.SPECIES);
  const name = nameOf(Kind.PRESET, choices.preset);
  setText("preset-title", `Mix of ${name}`);
  refill(element("preset-mix"), [name, all, [...weights], mayPaint()], () => all.map((each) => {
    const box = make("input", { type: "number", min: "0", step: "any", value: String(weights.get(each.id) || 0), disabled: !mayPaint() });
    box.onchange = () => request("preset.set", { name, settings: { species: { [each.name]: Number(box.value) } } }).catch((error) => {
      box.value = String(weights.get(each.id) || 0);
      complain(error);
    });
    return make("label", { className: "field" }, make("span", {}, each.name), make("div", {}, box));
  }));
}

/** @param {number} kind @param {number} id */
function orFirst(kind, id) {
  const ids = ask("names", kind).map((each) => each.id);
  return ids.includes(id) || ids.length === 0 ? id : ids[0];
}

export function startPlants() {
  const speciesName = () => nameOf(Kind.SPECIES, species);
  const showFiles = ["mesh", "texture"].map(
    (part) => attachmentRow(element("species-files"), "species.set", part, speciesName, part === "texture"));
  const showForm = settingsForm(element("species-form"), Kind.SPECIES,
    (id, settings) => request("species.set", { name: nameOf(Kind.SPECIES, id), settings }));
  const show = paced(100, () => {
    species = orFirst(Kind.SPECIES, species);
    if (orFirst(Kind.PRESET, choices.preset) !== choices.preset) choose({ preset: orFirst(Kind.PRESET, choices.preset) });
    showGallery("brush-presets", Kind.PRESET, choices.preset, (preset) => choose({ preset }));
    if (choices.tab !== "plants") return;
    showGallery("presets", Kind.PRESET, choices.preset, (preset) => choose({ preset }));
    showGallery("species", Kind.SPECIES, species, (id) => {
      species = id;
      show();
    });
    showMix();
    setText("species-title", speciesName());
    showForm(species);
    const { files } = ask("settings", Kind.SPECIES, species) || { files: [] };
    showFiles.forEach((showFile, slot) => showFile(files[slot] > 0));
  });
  on(["settings", "choices", "online"], show);

  onSubmit("preset-add", () => request("preset.add", { name: input("preset-name").value, settings: { species: { [speciesName()]: 1 } } })
    .then((reply) => choose({ preset: reply.id }), complain));
  onSubmit("species-add", () => request("species.add", { name: input("species-name").value }).then((reply) => {
    species = reply.id;
    show();
  }, complain));
  element("preset-remove").onclick = () => request("preset.remove", { name: nameOf(Kind.PRESET, choices.preset) }).catch(complain);
  element("species-remove").onclick = () => request("species.remove", { name: speciesName() }).catch(complain);
}
