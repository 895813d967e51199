// Moving about the map, picking things on it, and reading it: the scale bar and the pointer's place.

import { askJson, coalesced } from "../api.js";
import { byId, copy, fill, span } from "../dom.js";
import { listen, shortcut } from "../gestures.js";
import { length, luaPoint, roundStep } from "../text.js";

/** @import { Camera } from "../camera.js" */
/** @import { Selection } from "../selection.js" */
/** @import { Point, Probe } from "../types.d.ts" */

/** Pixels by which a click may miss. */
const TOLERANCE = 6;
const LONGEST_SCALE_BAR = 140;
/** Pixels for each metre below which a clicked junction is flown to, and the metres that are then in sight. */
const LEGIBLE_SCALE = 5;
const JUNCTION_SURROUNDINGS = 14;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Selection} selection
 */
export function controlMap(canvas, camera, selection) {
  /** @type {Point | null} */
  let pointer = null;
  const readPointer = coalesced(async () => {
    if (!pointer) return;
    const at = camera.toWorld(pointer);
    /** @type {Probe} */
    const probe = await askJson("probe", { at, tolerance: TOLERANCE / camera.scale });
    canvas.classList.toggle("over-thing", probe.thing !== null);
    if (pointer) showPointer(at, probe);
  });
  listen(canvas, {
    drag: ([x, y]) => camera.shift([-x / camera.scale, y / camera.scale]),
    zoom: (factor, at) => camera.zoom(factor, camera.toWorld(at)),
    menu: (at) => copy(luaPoint(camera.toWorld(at))),
    click: async (at) => {
      await selection.pick(camera.toWorld(at), TOLERANCE / camera.scale);
      approach(camera, selection);
    },
    hover: (at) => {
      pointer = at;
      if (at) readPointer();
      else fill(byId("pointer"));
    },
  });
  shortcut("c", () => pointer && copy(luaPoint(camera.toWorld(pointer))));
  camera.addEventListener("change", () => {
    const metres = roundStep(LONGEST_SCALE_BAR / camera.scale);
    fill(byId("scale-label"), length(metres));
    byId("scale-bar").style.width = `${metres * camera.scale}px`;
  });
}

/**
 * Flies to the selected junction if it is too small to read, and leaves room for the inspector.
 * @param {Camera} camera
 * @param {Selection} selection
 */
function approach(camera, { details }) {
  if (!details || !("junction" in details) || camera.scale >= LEGIBLE_SCALE) return;
  const { at, size } = details.junction;
  const [[width, height], covered] = [camera.viewport, byId("inspector").offsetWidth];
  const scale = Math.min(width - covered, height) / (2 * (size + JUNCTION_SURROUNDINGS));
  camera.flyTo([at[0] + covered / 2 / scale, at[1]], scale);
}

/**
 * @param {Point} at
 * @param {Probe} probe
 */
function showPointer(at, { height, natural, water, thing }) {
  const moved = height - natural;
  const notes = [
    Math.abs(moved) >= 0.05 && `${moved > 0 ? "fill" : "cut"} ${length(Math.abs(moved))}`,
    water !== null && `water at ${length(water)}`,
    thing?.id,
    "C copies",
  ];
  const shown = notes.flatMap((note) => (note ? [span("dim", note)] : []));
  fill(byId("pointer"), `${luaPoint(at)} height ${height.toFixed(1)} m`, ...shown);
}
