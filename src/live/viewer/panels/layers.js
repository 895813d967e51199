// Choosing what the map shows.

import { byId, element, fill } from "../dom.js";

/** @import { Look } from "../map/view.js" */

/** @type {[label: string, layers: string[], atFirst: boolean][]} */
const CHOICES = [
  ["Relief", ["relief", "banks"], true],
  ["Contours", ["contours"], true],
  ["Lots", ["lots"], true],
  ["Buildings", ["buildings"], true],
  ["Trees", ["trees"], true],
  ["Markings", ["markings"], true],
  ["Lanes", ["movements"], true],
  ["Cut and fill", ["earthworks"], false],
];

export class LayerPanel {
  #boxes = CHOICES.map(([, , checked]) => element("input", { type: "checkbox", checked }));
  #mask = element("select", { ariaLabel: "Mask" }, new Option("No mask", ""));

  /** @param {() => void} changed */
  constructor(changed) {
    const labels = CHOICES.map(([label], index) => element("label", {}, this.#boxes[index], label));
    fill(byId("layers"), ...labels, this.#mask).addEventListener("change", changed);
  }

  /** @returns {Look} */
  get look() {
    const chosen = CHOICES.flatMap(([, layers], index) => (this.#boxes[index].checked ? layers : []));
    return { layers: ["water", "roads", "edge", ...chosen], mask: this.#mask.value || null };
  }

  /** @param {string[]} masks Every town that has masks has the same ones. */
  offer(masks) {
    if (this.#mask.length === 1) this.#mask.append(...masks.map((name) => new Option(`Mask: ${name}`, name)));
  }
}
