// How the last build went: the badge in the header, and the error over the stale town.

import { byId, element, fill, span } from "../dom.js";

/** @import { Failure, Status } from "../types.d.ts" */

/** @param {Status | null} status Null if the server cannot be reached. */
export function showStatus(status) {
  const [state, text] = headline(status);
  fill(byId("state"), text).dataset.state = state;
  byId("stage").classList.toggle("stale", !status || status.failure !== null);
  if (!status) return;
  document.title = `${status.recipe} · townwright`;
  fill(byId("recipe"), status.recipe);
  fill(byId("changes"), status.failure ? null : status.changes);
  const notice = status.failure ? failure(status.failure, status.town !== null) : rejection(status);
  fill(byId("failure"), ...notice).hidden = notice.length === 0;
}

/**
 * @param {Status | null} status
 * @returns {[string, string]}
 */
function headline(status) {
  if (!status) return ["disconnected", "Disconnected"];
  if (status.building) return ["building", "Building"];
  if (status.failure) return ["failed", status.town ? "Failed: the town is stale" : "Failed"];
  return status.town?.accepted ? ["built", `Built in ${status.milliseconds} ms`] : ["rejected", "Rejected"];
}

/**
 * @param {Failure} failure
 * @param {boolean} hasTown
 * @returns {HTMLElement[]}
 */
function failure({ message, hint, source }, hasTown) {
  const lines = (source?.lines ?? []).map(([number, text]) =>
    element("div", { className: number === source?.line ? "at-fault" : "" }, span("dim", String(number)), text),
  );
  return [
    element("h2", {}, "The recipe failed"),
    element("p", { className: "message" }, message),
    source && element("p", { className: "source" }, `${source.file}:${source.line}`),
    lines.length > 0 ? element("pre", {}, ...lines) : null,
    hint === null ? null : element("p", {}, hint),
    hasTown ? element("p", { className: "dim" }, "The town below is from an earlier build.") : null,
  ].filter((part) => part !== null);
}

/**
 * @param {Status} status
 * @returns {HTMLElement[]}
 */
function rejection({ town }) {
  if (!town || town.accepted) return [];
  return [
    element("h2", {}, "The town was rejected"),
    element("p", {}, "Its faults are marked. The files on disk are still those of the last good build."),
  ];
}
