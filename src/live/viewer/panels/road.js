// The inspector's details of a road, with its profile against the natural ground.

import { element, fill, section } from "../dom.js";
import { length, number, roundStep } from "../text.js";

/** @import { Child } from "../dom.js" */
/** @import { Selection } from "../selection.js" */
/** @import { RoadView, Station } from "../types.d.ts" */

/** The chart's size, and the edges of its plot. */
const [WIDTH, HEIGHT] = [344, 180];
const [LEFT, RIGHT, TOP, BOTTOM] = [36, WIDTH - 10, 10, HEIGHT - 20];
/** Metres of height that the chart spans at least, so that a level road looks level. */
const MIN_RANGE = 4;
const LEGEND = "The road in white, over the natural ground in green.";

/**
 * @param {RoadView} view
 * @returns {[string, Child][]}
 */
export function roadFacts({ road, lanes, profile }) {
  const grades = profile.slice(1).map(({ along, road }, index) => {
    return Math.abs(road - profile[index].road) / Math.max(along - profile[index].along, 0.25);
  });
  const raised = profile.map((station) => station.road - station.natural);
  return [
    ["Stretch", road.id],
    ["Class", `${road.class} · ${road.surface} · ${number(road.speed)} km/h`],
    ["Lanes", `${lanes[0]} + ${lanes[1]} in ${length(road.width)}`],
    ["Strips", road.strips?.map(({ kind, width }) => `${kind} ${number(width)}`).join(" · ") ?? false],
    ["Other limits", road.speed_limits?.map(speedLimit).join(", ") ?? false],
    ["Length", length(road.length)],
    ["Steepest grade", `${number(Math.max(0, ...grades) * 100)}% of ${number(road.max_grade * 100)}% allowed`],
    ["Most below ground", length(Math.abs(Math.min(0, ...raised)))],
    ["Most above ground", length(Math.max(0, ...raised))],
    ["Crossings", road.spans.map(({ kind, start, end }) => `${kind} of ${length(end - start)}`).join(", ")],
  ];
}

/**
 * @param {{ start: number, end: number, speed: number }} limit
 * @returns {string}
 */
function speedLimit({ start, end, speed }) {
  return `${number(speed)} km/h from ${length(start)} to ${length(end)}`;
}

/**
 * @param {RoadView} view
 * @param {Selection} selection
 * @returns {Child[]}
 */
export function roadSections(view, selection) {
  const { profile, road } = view;
  const [{ chart, x }, caption] = [plot(view), element("div", { className: "dim" }, LEGEND)];
  const cursor = chart.appendChild(svg("path", { class: "cursor" }));
  chart.addEventListener("pointermove", (event) => {
    const along = (((event.offsetX / chart.clientWidth) * WIDTH - LEFT) / (RIGHT - LEFT)) * road.length;
    const station = profile.find((station) => station.along >= along) ?? profile[profile.length - 1];
    cursor.setAttribute("d", `M${x(station.along)},${TOP}V${BOTTOM}`);
    fill(caption, `At ${length(station.along)}: road ${length(station.road)}, ground ${length(station.natural)}.`);
    selection.focus({ station: station.at });
  });
  chart.addEventListener("pointerleave", () => {
    cursor.removeAttribute("d");
    fill(caption, LEGEND);
    selection.focus({ station: null });
  });
  return [section("Profile", chart, caption)];
}

/**
 * @param {RoadView} view
 * @returns {{ chart: SVGElement, x: (along: number) => number }}
 */
function plot({ profile, road }) {
  const heights = profile.flatMap((station) => [station.road, station.natural, station.water ?? station.natural]);
  const [lowest, highest] = [Math.min(...heights), Math.max(...heights)];
  const range = Math.max(highest - lowest, MIN_RANGE) * 1.2;
  const floor = (lowest + highest - range) / 2;
  /** @type {(along: number) => number} */
  const x = (along) => LEFT + (along / Math.max(road.length, 0.001)) * (RIGHT - LEFT);
  /** @type {(height: number) => number} */
  const y = (height) => BOTTOM - ((height - floor) / range) * (BOTTOM - TOP);
  /** @type {(height: (station: Station) => number) => string[]} */
  const trace = (height) => profile.map((station) => `${x(station.along)},${y(height(station))}`);
  const ground = trace(({ natural }) => natural);
  const surface = trace(({ water, natural }) => water ?? natural);
  const chart = svg(
    "svg",
    { class: "profile", viewBox: `0 0 ${WIDTH} ${HEIGHT}` },
    ...ticks(floor, floor + range).flatMap((height) => [
      svg("path", { class: "grid", d: `M${LEFT},${y(height)}H${RIGHT}` }),
      svg("text", { x: LEFT - 5, y: y(height) + 3, "text-anchor": "end" }, number(height)),
    ]),
    ...ticks(0, road.length).map((along) =>
      svg("text", { x: x(along), y: HEIGHT - 6, "text-anchor": "middle" }, number(along)),
    ),
    ...road.spans.map(({ start, end }) =>
      svg("path", { class: "span", d: `M${x(start)},${TOP}H${x(end)}V${BOTTOM}H${x(start)}` }),
    ),
    svg("path", { class: "natural", d: `M${LEFT},${BOTTOM} ${ground.join(" ")} V${BOTTOM}` }),
    svg("path", { class: "water", d: `M${[...surface, ...ground.toReversed()].join(" ")}` }),
    svg("path", { class: "road", d: `M${trace((station) => station.road).join(" ")}` }),
  );
  return { chart, x };
}

/**
 * A few round numbers within a range.
 * @param {number} low
 * @param {number} high
 * @returns {number[]}
 */
function ticks(low, high) {
  const step = roundStep(Math.max(high - low, 1) / 3);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 * @returns {SVGElement}
 */
function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, String(value)));
  return fill(node, ...children);
}
