// Dragging, pinching, scrolling and clicking on a canvas.

/** @import { Point } from "./types.d.ts" */

/**
 * @typedef {object} Gestures Positions and movements are in CSS pixels of the canvas.
 * @property {(moved: Point, alternate: boolean) => void} drag Alternate with the right button, Shift or two fingers.
 * @property {(factor: number, at: Point) => void} zoom
 * @property {(at: Point) => void} [click]
 * @property {(at: Point) => void} [menu] A click of the right button.
 * @property {(at: Point | null) => void} [hover]
 */

/** Pixels that the pointer may slip during a click. */
const SLIP = 4;
const KEY_STEP = 60;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * @param {HTMLElement} canvas
 * @param {Gestures} gestures
 */
export function listen(canvas, gestures) {
  /** @type {Map<number, Point>} */
  const down = new Map();
  let travelled = 0;
  /** @type {(event: MouseEvent) => Point} */
  const place = (event) => [event.offsetX, event.offsetY];

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, place(event));
    travelled = down.size > 1 ? Infinity : 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, at] = [down.get(event.pointerId), place(event)];
    if (!before) return gestures.hover?.(at);
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    down.set(event.pointerId, at);
    travelled += distance(at, before);
    canvas.classList.toggle("dragging", travelled > SLIP);
    if (other) gestures.zoom(distance(at, other) / Math.max(distance(before, other), 1), other);
    const alternate = down.size > 1 || event.shiftKey || (event.buttons & 1) === 0;
    gestures.drag([(at[0] - before[0]) / down.size, (at[1] - before[1]) / down.size], alternate);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (down.has(event.pointerId) && travelled <= SLIP) {
      (event.button === 2 ? gestures.menu : gestures.click)?.(place(event));
    }
  });
  canvas.addEventListener("lostpointercapture", (event) => {
    down.delete(event.pointerId);
    canvas.classList.remove("dragging");
  });
  canvas.addEventListener("pointerleave", () => gestures.hover?.(null));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("dblclick", (event) => gestures.zoom(2, place(event)));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as small steps with Control held; some mice count in lines.
    const speed = (event.ctrlKey ? 0.01 : 0.0025) * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    gestures.zoom(Math.exp(Math.max(-0.5, Math.min(0.5, -event.deltaY * speed))), place(event));
  }, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) gestures.drag([arrow[0] * KEY_STEP, arrow[1] * KEY_STEP], event.shiftKey);
  });
}

/**
 * @param {Point} a
 * @param {Point} b
 * @returns {number}
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * Binds a plain key, except while something is being typed.
 * @param {string} key
 * @param {() => void} action
 */
export function shortcut(key, action) {
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLInputElement && ["text", "number"].includes(event.target.type);
    if (event.key === key && !(typing || event.ctrlKey || event.metaKey || event.altKey)) action();
  });
}
