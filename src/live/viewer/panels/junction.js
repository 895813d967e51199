// The inspector's details of a junction.

import { connectors } from "../connectors.js";
import { copyable, element, facts, section, span } from "../dom.js";
import { length, luaPoint, number, words } from "../text.js";

/** @import { Connector } from "../connectors.js" */
/** @import { Child } from "../dom.js" */
/** @import { Selection } from "../selection.js" */
/** @import { JunctionView, LaneEnd } from "../types.d.ts" */

/** Whether the many candidates that lane discipline removed are listed. It holds from one junction to the next. */
let listRoutine = false;

/**
 * @param {JunctionView} view
 * @returns {[string, Child][]}
 */
export function junctionFacts({ junction }) {
  return [
    ["At", luaPoint(junction.at)],
    ["Control", junction.kind === "junction" && words(junction.control)],
    ["Offset", junction.offset !== undefined && `${number(junction.offset)} s`],
  ];
}

/**
 * @param {JunctionView} view
 * @param {Selection} selection
 * @returns {Child[]}
 */
export function junctionSections(view, selection) {
  const { arms, missing, phases } = view.junction;
  const all = connectors(view, selection.phase);
  const kept = all.filter(({ reason }) => reason === null);
  const routine = all.filter(({ reason }) => reason === "lane_discipline");
  const notable = all.filter(({ reason }) => reason !== null && reason !== "lane_discipline");
  const armFacts = facts(arms.map(({ name, rank, size }) => [name, `rank ${rank} · size ${length(size)}`]));
  const walking = selection.phase === null ? undefined : phases[selection.phase]?.walk;
  const crosswalks = facts(
    view.crosswalks.map(({ id, arm, marked }) => {
      const light = walking?.includes(id) ? "walk" : "wait";
      return [arm, !marked ? "unmarked" : walking ? light : "marked"];
    }),
  );
  const folded = element(
    "details",
    { open: listRoutine, ontoggle: () => void (listRoutine = folded.open) },
    element("summary", {}, `${routine.length} by lane discipline: another lane serves the exit`),
    rows(routine, selection),
  );
  return [
    section("Arms", element("dl", { className: "facts" }, ...armFacts)),
    missing.length > 0 && section("Missing turns", element("div", { className: "pairs" }, ...missing.map(pair))),
    kept.length < all.length &&
      section(`Removed · ${all.length - kept.length}`, rows(notable, selection), routine.length > 0 && folded),
    phases.length > 0 && section("Signal phases", phaseButtons(view, selection)),
    crosswalks.length > 0 && section("Crosswalks", element("dl", { className: "facts" }, ...crosswalks)),
    kept.length > 0 && section(`Movements · ${kept.length}`, rows(kept, selection)),
  ];
}

/**
 * @param {JunctionView["junction"]["missing"][number]} missing
 * @returns {HTMLElement}
 */
function pair({ from, to, reason, size_needed }) {
  const remedy = size_needed === null ? "" : `; size = ${number(Math.ceil(size_needed * 10) / 10)} would keep it`;
  return element("p", {}, `${from} → ${to} `, span("dim", words(reason) + remedy));
}

/**
 * @param {JunctionView} view
 * @param {Selection} selection
 * @returns {HTMLElement}
 */
function phaseButtons({ junction: { phases } }, selection) {
  /** @type {(phase: number | null, label: string) => HTMLElement} */
  const button = (phase, label) => {
    const ariaPressed = String(phase === selection.phase);
    return element("button", { ariaPressed, onclick: () => selection.choose({ phase }) }, label);
  };
  const next = () => selection.choose({ phase: ((selection.phase ?? -1) + 1) % phases.length });
  return element(
    "div",
    { className: "phases" },
    element("button", { onclick: next }, "Step ›"),
    button(null, "All"),
    ...phases.map(({ seconds }, index) => button(index, `${number(seconds)} s`)),
  );
}

/**
 * A row for each connector. A click shows the line that would ban or force it.
 * @param {Connector[]} connectors
 * @param {Selection} selection
 * @returns {HTMLElement}
 */
function rows(connectors, selection) {
  /** @type {(end: LaneEnd) => Child[]} */
  const lane = ({ arm, lane, kind }) => {
    const label = { drive: `${lane}`, bus: `${lane} bus`, cycle: "cycle" }[kind];
    return [arm, element("sub", { title: `lane ${label}` }, ` ${label}`)];
  };
  const parts = connectors.flatMap(({ key, ends, colour, reason, label, note, lua }) => {
    const chosen = key === selection.chosen;
    const swatch = element("i", { className: reason === null ? "swatch" : "swatch dashed" });
    swatch.style.color = colour;
    const row = element(
      "button",
      {
        className: chosen ? "row chosen" : "row",
        title: `Show the line that would ${reason === null ? "ban" : "force"} it`,
        onclick: () => selection.choose({ chosen: chosen ? null : key }),
        onpointerenter: () => selection.focus({ hovered: key }),
        onpointerleave: () => selection.focus({ hovered: null }),
      },
      swatch,
      element("span", {}, ...lane(ends[0]), " → ", ...lane(ends[1])),
      span("dim", label),
      (chosen || (reason !== null && reason !== "lane_discipline")) && element("small", {}, note),
    );
    return [row, chosen && copyable(lua)];
  });
  return element("div", { className: "rows" }, ...parts);
}
