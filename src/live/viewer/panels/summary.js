// The town's issues and figures.

import { byId, element, facts, fill, span } from "../dom.js";
import { length, number } from "../text.js";

/** @import { Issue, Summary } from "../types.d.ts" */

/** @type {[string, string, (value: number) => string][]} */
const FIGURES = [
  ["Roads", "road_length", length],
  ["Junctions", "junctions", number],
  ["Movements", "movements", number],
  ["Steepest grade", "max_grade", (grade) => `${number(grade * 100)}%`],
  ["Bridges", "bridges", number],
  ["Fords", "fords", number],
  ["Cut", "cut_volume", (volume) => `${number(volume, 0)} m³`],
  ["Fill", "fill_volume", (volume) => `${number(volume, 0)} m³`],
  ["Walls", "wall_length", length],
  ["Buildings", "buildings", number],
  ["Trees", "trees", number],
];

/**
 * @param {Summary} summary
 * @param {(issue: Issue) => void} visit
 */
export function showSummary({ stats, issues, unlisted }, visit) {
  const entries = issues.map((issue) =>
    element(
      "button",
      { className: `issue ${issue.severity}`, onclick: () => visit(issue) },
      element("b", {}, issue.code),
      span("", issue.message),
      span("dim", issue.hint),
      issue.source && span("source", issue.source),
    ),
  );
  fill(byId("issue-count"), issues.length > 0 && number(issues.length + unlisted));
  fill(
    byId("issues"),
    ...entries,
    issues.length === 0 && element("p", { className: "dim" }, "None."),
    unlisted > 0 && element("p", { className: "dim" }, `The report has ${number(unlisted)} more.`),
  );
  fill(byId("figures"), ...facts(FIGURES.map(([term, key, format]) => [term, stats[key] ? format(stats[key]) : null])));
}
