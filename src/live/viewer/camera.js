// Where the designer is looking. The map and the 3D view share it, so that switching keeps the place.

/** @import { Point } from "./types.d.ts" */

/** CSS pixels for each metre. */
const CLOSEST = 32;
const FLIGHT_MILLISECONDS = 450;

/** Sends `change` whenever it moves. */
export class Camera extends EventTarget {
  /** @type {Point} */
  centre = [0, 0];
  /** CSS pixels for each metre, at the centre. */
  scale = 1;
  /** @type {Point} */
  world = [1, 1];
  #stage;
  #flight = 0;

  /** @param {HTMLElement} stage */
  constructor(stage) {
    super();
    this.#stage = stage;
    new ResizeObserver(() => this.dispatchEvent(new Event("change"))).observe(stage);
  }

  /** @returns {Point} The stage's size in CSS pixels. */
  get viewport() {
    return [Math.max(this.#stage.clientWidth, 1), Math.max(this.#stage.clientHeight, 1)];
  }

  /** @returns {number} The scale that shows the whole world. */
  get fittingScale() {
    return 0.96 * Math.min(this.viewport[0] / this.world[0], this.viewport[1] / this.world[1]);
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  toWorld([x, y]) {
    const [width, height] = this.viewport;
    return [this.centre[0] + (x - width / 2) / this.scale, this.centre[1] - (y - height / 2) / this.scale];
  }

  /** @returns {DOMMatrix} From metres to CSS pixels. */
  get toScreen() {
    const [west, north] = this.toWorld([0, 0]);
    return new DOMMatrix([this.scale, 0, 0, -this.scale, -west * this.scale, north * this.scale]);
  }

  /** @param {Point} metres */
  shift([east, north]) {
    this.moveTo([this.centre[0] + east, this.centre[1] + north], this.scale);
  }

  /**
   * @param {number} factor
   * @param {Point} [fixed] The point of the world that stays where it is.
   */
  zoom(factor, [x, y] = this.centre) {
    const scale = this.#allowed(this.scale * factor);
    const kept = this.scale / scale;
    this.moveTo([x + (this.centre[0] - x) * kept, y + (this.centre[1] - y) * kept], scale);
  }

  /** @param {"moveTo" | "flyTo"} how */
  fit(how) {
    this[how]([this.world[0] / 2, this.world[1] / 2], this.fittingScale);
  }

  /**
   * @param {Point} centre
   * @param {number} scale
   */
  moveTo([x, y], scale) {
    cancelAnimationFrame(this.#flight);
    this.scale = this.#allowed(scale);
    const [spareX, spareY] = this.viewport.map((pixels) => (0.4 * pixels) / this.scale);
    this.centre = [clamp(x, -spareX, this.world[0] + spareX), clamp(y, -spareY, this.world[1] + spareY)];
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {Point} centre
   * @param {number} scale
   */
  flyTo(centre, scale) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.moveTo(centre, scale);
    const [from, fromScale, start] = [this.centre, this.scale, performance.now()];
    const step = () => {
      const time = Math.min((performance.now() - start) / FLIGHT_MILLISECONDS, 1);
      const eased = time * time * (3 - 2 * time);
      const now = fromScale * (scale / fromScale) ** eased;
      // The distance left shrinks evenly on the screen, so the goal never swings out of sight.
      const left = (1 - eased) * Math.min(fromScale / now, 1);
      this.moveTo([centre[0] + (from[0] - centre[0]) * left, centre[1] + (from[1] - centre[1]) * left], now);
      if (time < 1) this.#flight = requestAnimationFrame(step);
    };
    step();
  }

  /**
   * @param {number} scale
   * @returns {number}
   */
  #allowed(scale) {
    return clamp(scale, Math.min(this.fittingScale / 3, CLOSEST), CLOSEST);
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 * @returns {number}
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
