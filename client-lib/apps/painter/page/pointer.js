// The mouse, the pen and the wheel, over the view.
import { dragBrush, isPainting, turnSize, turnStrength, turnValue } from "./brush.js";
import { tell } from "./bus.js";
import { choices } from "./choices.js";
import { element } from "./dom.js";
import { Gesture, Mode, ask, call } from "./engine.js";
import { dragHandle } from "./handles.js";
import { noteModifiers } from "./held.js";
import { selectMesh } from "./meshes.js";
import { dragRegion } from "./region.js";

/** @typedef {{x: number, y: number, pressure: number, isPen: boolean}} Touch */
/** @typedef {{move: (touch: Touch) => void, end?: () => unknown}} Drag */

const Button = { LEFT: 0, MIDDLE: 1, RIGHT: 2 };
const PIXELS_PER_NOTCH = 100;
const LINES_PER_NOTCH = 3;

/** A click may slip this far. */
const CLICK_PIXELS = 4;

const view = element("view");

/** @type {Drag | null} */
let drag = null;

/** Of a notch, from a touchpad. */
let wheelLeft = 0;

/** @param {PointerEvent} event @returns {Touch} */
function touchOf(event) {
  const { left, top } = view.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top, pressure: event.pressure, isPen: event.pointerType === "pen" };
}

/** @param {number} gesture @param {Touch} start @returns {Drag} */
function dragCamera(gesture, start) {
  let last = start;
  call("hover", false, start.x, start.y);
  return {
    move(touch) {
      const [x, y] = [touch.x - last.x, touch.y - last.y];
      call("steer", gesture, x, gesture === Gesture.ZOOM ? -(x + y) / PIXELS_PER_NOTCH * 3 : y);
      last = touch;
    },
  };
}

/**
 * A click selects the mesh under it, or none. A drag orbits.
 * @param {Touch} start @returns {Drag}
 */
function dragOverMeshes(start) {
  const under = ask("under");

  /** @type {Drag | null} */
  let orbit = null;
  return {
    move(touch) {
      if (!orbit && Math.hypot(touch.x - start.x, touch.y - start.y) > CLICK_PIXELS) orbit = dragCamera(Gesture.ORBIT, start);
      if (orbit) orbit.move(touch);
    },
    end: () => orbit || selectMesh(under ? under.mesh : 0),
  };
}

/** @param {PointerEvent} event @param {Touch} touch */
function dragFor(event, touch) {
  if (event.button === Button.MIDDLE) return dragCamera(Gesture.PAN, touch);
  if (event.button === Button.RIGHT) return dragCamera(event.altKey ? Gesture.ZOOM : Gesture.LOOK, touch);
  if (event.button !== Button.LEFT) return null;
  if (event.altKey || choices.mode === Mode.WALK) return dragCamera(Gesture.ORBIT, touch);
  if (choices.tool === "paint") return dragBrush(touch);
  if (choices.tool === "region") return dragRegion();
  return dragHandle(event.target, touch) || (choices.tool === "meshes" ? dragOverMeshes(touch) : dragCamera(Gesture.ORBIT, touch));
}

export function endDrag() {
  if (drag && drag.end) drag.end();
  drag = null;
  tell("stirred");
}

/** @param {PointerEvent} event */
function onDown(event) {
  if (drag || !event.isPrimary) return;
  const touch = touchOf(event);
  event.preventDefault();
  view.focus();
  noteModifiers(event);
  call("hover", true, touch.x, touch.y);
  drag = dragFor(event, touch);
  view.setPointerCapture(event.pointerId);
  tell("stirred");
}

/**
 * A pen reports more often than a page draws, and a stroke takes every report.
 * @param {PointerEvent} event
 */
function onMove(event) {
  if (!event.isPrimary) return;
  const joined = event.getCoalescedEvents ? event.getCoalescedEvents() : [];
  noteModifiers(event);
  for (const touch of (drag && joined.length > 0 ? joined : [event]).map(touchOf)) {
    if (drag) drag.move(touch);
    else call("hover", true, touch.x, touch.y);
  }
  tell("stirred");
}

function onLeave() {
  if (!drag) call("hover", false, 0, 0);
  tell("stirred");
}

/**
 * With Shift, some systems turn the wheel sideways.
 * @param {WheelEvent} event
 */
function onWheel(event) {
  event.preventDefault();
  const notches = (event.deltaY || event.deltaX) / (event.deltaMode ? LINES_PER_NOTCH : PIXELS_PER_NOTCH);
  const turn = event.ctrlKey || event.metaKey ? turnSize : event.altKey ? turnStrength : event.shiftKey && turnValue;
  if (turn && isPainting()) {
    wheelLeft -= notches;
    const whole = Math.round(wheelLeft);
    wheelLeft = Math.abs(notches) < 0.5 ? wheelLeft - whole : 0;
    if (whole) turn(whole);
  } else {
    call("steer", Gesture.ZOOM, 0, notches);
  }
  tell("stirred");
}

export function startPointer() {
  view.addEventListener("pointerdown", onDown);
  view.addEventListener("pointermove", onMove);
  view.addEventListener("pointerup", (event) => event.isPrimary && endDrag());
  view.addEventListener("pointercancel", endDrag);
  view.addEventListener("pointerleave", onLeave);
  view.addEventListener("wheel", onWheel, { passive: false });
  view.addEventListener("contextmenu", (event) => event.preventDefault());
}
