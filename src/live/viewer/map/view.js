// The map. The server draws exactly what is in sight; until that arrives, the last picture is moved and scaled.

import { ask, coalesced } from "../api.js";
import { matchScreen, oncePerFrame, present } from "../dom.js";
import { drawIssues, drawSelection } from "./overlay.js";

/** @import { Camera } from "../camera.js" */
/** @import { Selection } from "../selection.js" */
/** @import { Issue, Point, Town } from "../types.d.ts" */
/** @typedef {{ corner: Point, scale: number, width: number, height: number }} Window */
/** @typedef {{ window: Window, image: ImageBitmap }} Picture */
/** @typedef {{ layers: string[], mask: string | null }} Look */

/** Pixels along the longer side of the picture of the whole world, which fills in while the camera moves. */
const BACKDROP_SIDE = 1024;
/** The backdrop waits this long after a build, since another save often follows. */
const BACKDROP_MILLISECONDS = 150;
/** The most pixels along a side of the picture of what is in sight. */
const LARGEST_SIDE = 4096;
/** CSS pixels for each metre below which lanes would only be clutter. */
const LANE_SCALE = 6;

export class MapView {
  /** @type {Issue[]} */
  #issues = [];
  /** @type {Town | null} */
  #town = null;
  /** @type {Look} */
  #look = { layers: [], mask: null };
  /** @type {Picture | null} */
  #backdrop = null;
  /** @type {Picture | null} */
  #detail = null;
  #backdropTimer = 0;
  #canvas;
  #camera;
  #selection;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {Selection} selection
   */
  constructor(canvas, camera, selection) {
    this.#canvas = canvas;
    this.#camera = camera;
    this.#selection = selection;
    camera.addEventListener("change", () => {
      this.#redraw();
      this.#fetchDetail();
    });
    selection.addEventListener("change", this.#redraw);
    selection.addEventListener("focus", this.#redraw);
  }

  /**
   * @param {Town} town
   * @param {Look} look
   */
  show(town, look) {
    this.#town = town;
    this.#look = look;
    this.#fetchDetail();
    clearTimeout(this.#backdropTimer);
    this.#backdropTimer = setTimeout(this.#fetchBackdrop, BACKDROP_MILLISECONDS);
  }

  /** @param {Issue[]} issues */
  mark(issues) {
    this.#issues = issues;
    this.#redraw();
  }

  #fetchDetail = coalesced(async () => {
    const [town, camera] = [this.#town, this.#camera];
    if (!town || this.#canvas.hidden) return;
    const density = Math.min(devicePixelRatio, LARGEST_SIDE / Math.max(...camera.viewport), 4);
    const [width, height] = camera.viewport.map((side) => Math.round(side * density));
    const window = { corner: camera.toWorld([0, 0]), scale: camera.scale * density, width, height };
    const picture = await this.#fetch(window, camera.scale >= LANE_SCALE);
    this.#detail?.image.close();
    this.#detail = picture;
    this.#draw();
    this.#canvas.dataset.revision = String(town.revision);
  });

  #fetchBackdrop = coalesced(async () => {
    const size = present(this.#town).size;
    const scale = Math.min(BACKDROP_SIDE / Math.max(...size), 16);
    const [width, height] = size.map((metres) => Math.ceil(metres * scale));
    const picture = await this.#fetch({ corner: [0, size[1]], scale, width, height }, false);
    this.#backdrop?.image.close();
    this.#backdrop = picture;
    this.#redraw();
  });

  /**
   * @param {Window} window
   * @param {boolean} close Whether lanes are wanted.
   * @returns {Promise<Picture>}
   */
  async #fetch(window, close) {
    const layers = this.#look.layers.filter((layer) => close || layer !== "movements");
    const pixels = await (await ask("picture", { ...window, ...this.#look, layers })).arrayBuffer();
    return { window, image: await createImageBitmap(new ImageData(new Uint8ClampedArray(pixels), window.width)) };
  }

  #redraw = oncePerFrame(() => this.#draw());

  #draw() {
    if (this.#canvas.hidden) return;
    matchScreen(this.#canvas);
    const context = present(this.#canvas.getContext("2d"));
    const toScreen = this.#camera.toScreen;
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    for (const { window, image } of [this.#backdrop, this.#detail].filter((picture) => picture !== null)) {
      const { x, y } = toScreen.transformPoint({ x: window.corner[0], y: window.corner[1] });
      const stretch = this.#camera.scale / window.scale;
      context.drawImage(image, x, y, window.width * stretch, window.height * stretch);
    }
    drawSelection(context, toScreen, this.#selection);
    drawIssues(context, toScreen, this.#issues);
  }
}
