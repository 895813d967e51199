// A junction's kept and removed connectors, as both the map and the inspector show them.

import { length, luaString, words } from "./text.js";

/** @import { JunctionView, LaneEnd, Movement, Phase, Place } from "./types.d.ts" */

/**
 * @typedef {object} Connector
 * @property {string} key The same from one build to the next.
 * @property {[LaneEnd, LaneEnd]} ends
 * @property {Place[]} line
 * @property {string} colour
 * @property {string | null} reason Why it was removed, if it was.
 * @property {string} label
 * @property {string} note
 * @property {string} lua The call that would remove it, or bring it back.
 */

const COLOURS = { free: "#5fe3a1", yielding: "#ffd75e", amber: "#ff9f43", red: "#8c5560", removed: "#ff6b6b" };

/**
 * @param {JunctionView} view
 * @param {number | null} phase The signal phase that colours them.
 * @returns {Connector[]}
 */
export function connectors(view, phase) {
  const { junction } = view;
  /** @type {(call: string, ends: [LaneEnd, LaneEnd]) => Pick<Connector, "key" | "ends" | "lua">} */
  const named = (call, ends) => {
    const [from, to] = ends;
    const arms = `at = ${luaString(junction.id)}, from = ${luaString(from.arm)}, to = ${luaString(to.arm)}`;
    const isCycle = ends.some(({ kind }) => kind === "cycle");
    const key = `${arms}, ${isCycle ? 'mode = "cycle"' : `from_lane = ${from.lane}, to_lane = ${to.lane}`}`;
    return { key, ends, lua: `town.${call} { ${key} }` };
  };
  const kept = junction.movements.map((movement, index) => ({
    ...named("ban", view.movement_ends[index]),
    line: movement.line,
    reason: null,
    ...signal(movement, phase === null ? undefined : junction.phases[phase]),
    note: describe(movement),
  }));
  const removed = junction.removed.map(({ reason, radius }, index) => ({
    ...named("force", view.removed_ends[index]),
    line: view.removed_lines[index],
    reason,
    colour: COLOURS.removed,
    label: words(reason),
    note: explain(reason, radius, junction.min_radius),
  }));
  return [...kept, ...removed];
}

/**
 * @param {Movement} movement
 * @param {Phase | undefined} phase
 * @returns {{ colour: string, label: string }}
 */
function signal({ id, turn, yields_to }, phase) {
  if (!phase) return { colour: yields_to.length ? COLOURS.yielding : COLOURS.free, label: words(turn) };
  if (phase.green.includes(id)) return { colour: COLOURS.free, label: "green" };
  if (phase.permitted.includes(id)) return { colour: COLOURS.yielding, label: "permitted" };
  if (phase.yellow.includes(id)) return { colour: COLOURS.amber, label: "yellow" };
  return { colour: COLOURS.red, label: "red" };
}

/**
 * @param {Movement} movement
 * @returns {string}
 */
function describe({ control, radius, forced, yields_to }) {
  const parts = [
    words(control),
    radius !== null && `radius ${length(radius)}`,
    yields_to.length > 0 && `yields to ${yields_to.length}`,
    forced && "forced",
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * @param {string} reason
 * @param {number | null} radius
 * @param {number} needed
 * @returns {string}
 */
function explain(reason, radius, needed) {
  // Rounded down, as in the hints, so that a near miss never reads as enough.
  const has = radius === null ? "" : `, and has ${length(Math.floor(radius * 10) / 10)}`;
  /** @type {Record<string, string>} */
  const explanations = {
    banned: "The recipe bans it.",
    median: "It would cross the closed median.",
    bends_back: "It turns further than max_bend.",
    lane_discipline: "Another lane serves that exit.",
    too_tight: `It needs a radius of ${length(needed)}${has}.`,
    crossing: "It crosses another, where crossings = false.",
  };
  return explanations[reason] ?? "";
}
