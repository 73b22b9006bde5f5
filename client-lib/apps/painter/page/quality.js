// How much is drawn. Left to itself, it steps down while frames are slow, and up again while they are quick.
import { choices } from "./choices.js";

/** `scale` is the picture's pixels to one of the screen's. */
const STEPS = [
  { name: "high", detail: 1, scale: 1 },
  { name: "medium", detail: 0.6, scale: 0.8 },
  { name: "low", detail: 0.3, scale: 0.6 },
  { name: "lowest", detail: 0.15, scale: 0.5 },
];

const SLOW_MS = 50;
const QUICK_MS = 22;

/** How much lateness, in all, costs a step; and how many quick frames in a row regain one. */
const PATIENCE_MS = 300;
const QUICK_FRAMES = 300;

/** Shaders compile during these. */
const FIRST_FRAMES = 3;

let step = 0;
let frames = 0;
let lateMs = 0;
let quickFrames = 0;

export const quality = () => STEPS.find((each) => each.name === choices.quality) || STEPS[step];

export function expectSlowGpu() {
  step = STEPS.length - 1;
}

/** @param {number} milliseconds from asking for a frame until the GPU had finished it */
export function noteFrame(milliseconds) {
  if (choices.quality !== "auto" || ++frames <= FIRST_FRAMES) return;
  lateMs = Math.max(0, lateMs + Math.min(milliseconds - SLOW_MS, PATIENCE_MS / 2));
  quickFrames = milliseconds < QUICK_MS ? quickFrames + 1 : 0;
  const change = lateMs >= PATIENCE_MS ? 1 : quickFrames >= QUICK_FRAMES ? -1 : 0;
  if (!change) return;
  step = Math.max(0, Math.min(step + change, STEPS.length - 1));
  lateMs = quickFrames = 0;
}
