// The 3D view's eye, which circles the shared camera's centre.

import { clamp } from "../camera.js";
import { listen } from "../gestures.js";

/** @import { Camera } from "../camera.js" */
/** @import { Point } from "../types.d.ts" */
/** @typedef {{ eye: number[], distance: number, toClip: DOMMatrix }} Sight */

/** The tangent of half the vertical field of view. */
const HALF_FIELD = 0.42;
const RADIANS_PER_PIXEL = 0.005;
const [LOWEST_PITCH, HIGHEST_PITCH] = [0.08, 1.55];
/** Metres that the eye keeps above the ground. */
const HEADROOM = 2;

export class Orbit {
  /** Radians anticlockwise from north that the eye looks. */
  #yaw = -0.45;
  /** Radians that it looks down. */
  #pitch = 0.6;
  #camera;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {() => void} turned
   */
  constructor(canvas, camera, turned) {
    this.#camera = camera;
    listen(canvas, {
      zoom: (factor) => camera.zoom(factor),
      drag: ([x, y], alternate) => {
        if (alternate) return this.#pan(-x / camera.scale, y / camera.scale / Math.max(Math.sin(this.#pitch), 0.3));
        this.#yaw -= x * RADIANS_PER_PIXEL;
        this.#pitch = clamp(this.#pitch + y * RADIANS_PER_PIXEL, LOWEST_PITCH, HIGHEST_PITCH);
        turned();
      },
    });
  }

  /**
   * @param {(point: Point) => number} height The height of the ground.
   * @returns {Sight}
   */
  sight(height) {
    const { centre, scale, viewport, world } = this.#camera;
    const distance = viewport[1] / (2 * HALF_FIELD * scale);
    const [back, target] = [distance * Math.cos(this.#pitch), height(centre)];
    const [x, y] = [centre[0] + back * Math.sin(this.#yaw), centre[1] - back * Math.cos(this.#yaw)];
    const z = Math.max(target + distance * Math.sin(this.#pitch), height([x, y]) + HEADROOM);
    const [near, far] = [distance / 40, 2 * (distance + Math.hypot(...world))];
    const toClip = new DOMMatrix([
      ...[viewport[1] / viewport[0] / HALF_FIELD, 0, 0, 0],
      ...[0, 1 / HALF_FIELD, 0, 0],
      ...[0, 0, (near + far) / (near - far), -1],
      ...[0, 0, (2 * near * far) / (near - far), 0],
    ])
      .rotateAxisAngle(1, 0, 0, degrees(Math.atan2(z - target, back)) - 90)
      .rotateAxisAngle(0, 0, 1, -degrees(this.#yaw))
      .translate(-x, -y, -z);
    return { eye: [x, y, z], distance, toClip };
  }

  /**
   * @param {number} right
   * @param {number} ahead
   */
  #pan(right, ahead) {
    const [cos, sin] = [Math.cos(this.#yaw), Math.sin(this.#yaw)];
    this.#camera.shift([right * cos - ahead * sin, right * sin + ahead * cos]);
  }
}

/**
 * @param {number} radians
 * @returns {number}
 */
function degrees(radians) {
  return (radians * 180) / Math.PI;
}
