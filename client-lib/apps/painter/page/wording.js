// The daemon words its refusals and warnings for the command line. These rules word them for the page.

/** @typedef {(id: number) => string} NameOfPreset */

/** The fields of the import dialog, by their flags. */
const FIELDS = /** @type {Record<string, string>} */ ({
  "height-range": "Height range", "raw-size": "Raw size", "raw-type": "Sample type", "byte-order": "Byte order",
  "nodata": "Holes at", "from": "From", "invert": "Invert", "flip-rows": "Flip rows",
});

const FLAG = new RegExp(`--(${Object.keys(FIELDS).join("|")})(?: (?:LOW,HIGH|W,H|V)\\b)?`, "g");

/**
 * Each applies to what the ones before have left.
 * @type {[RegExp, string][]}
 */
const RULES = [
  [/^(species ".*") is in (preset ".*"); first remove that.*/, "The $1 is part of the $2. Set it to 0 in that mix, or remove the preset"],
  [/^(preset ".*") needs at least one SPECIES=WEIGHT/, "The $1 needs at least one species with a weight above 0"],
  [/^(species ".*") has form=mesh but no mesh.*/, "The $1 has no mesh yet. Choose one under Mesh, and its form follows"],
  [/^(.*) has locked (.*) \(lock \d+\); ask them, or an admin, to remove it/, "$1 has locked $2. They or an admin can unlock it"],
  [/^.* has nothing to (undo|redo)$/, "You have nothing to $1"],
  [/; pass --mode add or --mode override/, ". Set Mode to add or override"],
  [/; (?:if it is a mask, )?pass --channel density.*/, ". If it is a mask, bring it in as one"],
  [/; pass --channel.*/, ". To fill one channel and keep the others, bring it in as a mask"],
  [/; pass --from r, g.*/, ". Choose the one to read under From"],
  [/pass --from a /, "set From to Alpha "],
  [/pass height=METRES/, "set Height to change that"],
  [/pass one with --texture/, "choose one under Texture"],
  [/pass (?:a scale such as )?scale=/, "set Scale to "],
  [/at texel-size=([\d.]+)(.*)a texel-size of its own/, "in texels of $1 m$2a Texel size of its own"],
  [/"sward set" with nodata=none/, "emptying Nodata under Shape"],
  [/pass (--[a-z-]+) (?!LOW|W,H|V\b|if |for |to )/g, "set $1 to "],
  [/pass (--[a-z-]+)/g, "fill in $1"],
  [/["`](sward [^"`]*)["`]/g, "“$1” on the command line"],
];

/** @param {string} name of a setting */
export const labelOf = (name) => name[0].toUpperCase() + name.slice(1).replace(/-/g, " ");

/** @param {number} count @param {string} noun */
export const counted = (count, noun, plural = `${noun}s`) => `${count.toLocaleString()} ${count === 1 ? noun : plural}`;

/** @param {number} bytes */
export const sizeText = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

/**
 * Also makes it a sentence, unless it starts with what may be a name.
 * @param {string} message @param {NameOfPreset} nameOfPreset
 */
export function forArtists(message, nameOfPreset) {
  const painted = /^byte (\d+) is in the preset map of (".*"), so it needs its preset/.exec(message);
  if (painted) {
    return `The preset "${nameOfPreset(Number(painted[1]))}" is still painted on ${painted[2]}. ` +
      "To erase it, choose it and paint with Ctrl and Shift held.";
  }
  const text = RULES.reduce((so, [pattern, instead]) => so.replace(pattern, instead), message)
    .replace(FLAG, (flag, name) => FIELDS[name])
    .replace(/^[a-z-]+(?= must be)|^(?:an?|the|there|this|its?|samples|multiplying) /, labelOf);
  return /[.?]$/.test(text) ? text : `${text}.`;
}
