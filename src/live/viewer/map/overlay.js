// What is drawn over the map in screen pixels: the selection and the issues.

import { connectors } from "../connectors.js";

/** @import { Selection } from "../selection.js" */
/** @import { Issue, JunctionView, Place, Point } from "../types.d.ts" */
/** @typedef {CanvasRenderingContext2D} Context */

const ACCENT = "#2f9bff";
const INK = "#191c21";
const SEVERITY_COLOURS = { error: "#e5322d", warning: "#f5a011" };
/** Pixels for each metre from which a junction's connectors and arm names show. */
const DETAIL_SCALE = 2;
const ARROW = 8;

/**
 * @param {Context} context
 * @param {DOMMatrix} toScreen
 * @param {Selection} selection
 */
export function drawSelection(context, toScreen, selection) {
  const { details, station } = selection;
  if (!details) return;
  Object.assign(context, { lineJoin: "round", lineCap: "round", lineWidth: 2.5, strokeStyle: ACCENT });
  const outline = path(toScreen, "junction" in details ? details.junction.outline : details.outline);
  outline.closePath();
  // A junction is dimmed, so that its own connectors stand out from those that the map has drawn.
  context.fillStyle = "junction" in details ? "#20242be8" : `${ACCENT}38`;
  context.fill(outline);
  context.stroke(outline);
  if (station) dot(context, onScreen(toScreen, station), 6, ACCENT);
  if (!("junction" in details)) return;
  if (toScreen.a < DETAIL_SCALE) return dot(context, onScreen(toScreen, details.junction.at), 6, ACCENT);
  drawConnectors(context, toScreen, details, selection);
  details.mouths.forEach(({ at, direction }, index) => {
    label(context, onScreen(toScreen, at), direction, details.junction.arms[index].name);
  });
}

/**
 * @param {Context} context
 * @param {DOMMatrix} toScreen
 * @param {Issue[]} issues
 */
export function drawIssues(context, toScreen, issues) {
  Object.assign(context, { font: "bold 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  // Errors come first in the list, and belong on top.
  for (const { at, severity } of issues.toReversed()) {
    const [x, y] = onScreen(toScreen, at);
    dot(context, [x, y], 9, SEVERITY_COLOURS[severity]);
    context.fillStyle = "white";
    context.fillText("!", x, y + 0.5);
  }
}

/**
 * @param {Context} context
 * @param {DOMMatrix} toScreen
 * @param {JunctionView} view
 * @param {Selection} selection
 */
function drawConnectors(context, toScreen, view, { phase, hovered, chosen }) {
  const all = connectors(view, phase).filter(({ reason }) => phase === null || reason === null);
  const focus = all.find(({ key }) => key === (hovered ?? chosen));
  context.save();
  for (const connector of [...all.filter((other) => other !== focus).reverse(), ...(focus ? [focus] : [])]) {
    const { line, colour, reason } = connector;
    const faint = connector !== focus && (focus !== undefined || reason === "lane_discipline");
    context.globalAlpha = faint ? 0.3 : 1;
    context.lineWidth = connector === focus ? 4 : 2;
    context.strokeStyle = context.fillStyle = colour;
    context.setLineDash(reason === null ? [] : [4, 7]);
    context.stroke(path(toScreen, line));
    arrow(context, onScreen(toScreen, line[line.length - 2]), onScreen(toScreen, line[line.length - 1]));
  }
  context.restore();
}

/**
 * @param {Context} context
 * @param {Point} from
 * @param {Point} tip
 */
function arrow(context, from, [x, y]) {
  const heading = Math.atan2(y - from[1], x - from[0]);
  context.beginPath();
  for (const turn of [0, 2.3, -2.3]) {
    context.lineTo(x + ARROW * Math.cos(heading + turn) * 0.8, y + ARROW * Math.sin(heading + turn) * 0.8);
  }
  context.fill();
}

/**
 * A name beside a point, set off in a direction of the world.
 * @param {Context} context
 * @param {Point} at
 * @param {Point} direction
 * @param {string} text
 */
function label(context, at, [east, north], text) {
  Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  const [width, height] = [context.measureText(text).width + 14, 21];
  const [x, y] = [at[0] + east * (width / 2 + 16), at[1] - north * (height / 2 + 16)];
  context.beginPath();
  context.roundRect(x - width / 2, y - height / 2, width, height, 5);
  context.fillStyle = "white";
  context.fill();
  context.fillStyle = INK;
  context.fillText(text, x, y + 0.5);
}

/**
 * @param {Context} context
 * @param {Point} at
 * @param {number} radius
 * @param {string} colour
 */
function dot(context, [x, y], radius, colour) {
  Object.assign(context, { fillStyle: colour, strokeStyle: "white", lineWidth: 2 });
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}

/**
 * @param {DOMMatrix} toScreen
 * @param {Place[]} points
 * @returns {Path2D}
 */
function path(toScreen, points) {
  const line = new Path2D();
  points.forEach((point) => line.lineTo(...onScreen(toScreen, point)));
  return line;
}

/**
 * @param {DOMMatrix} toScreen
 * @param {Place} point
 * @returns {Point}
 */
function onScreen({ a, d, e, f }, [x, y]) {
  return [a * x + e, d * y + f];
}
