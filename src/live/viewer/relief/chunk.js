// One square of the world on the graphics card.

import { clamp } from "../camera.js";
import { buffer, texture } from "./gl.js";

/** @import { Point, Tiling } from "../types.d.ts" */
/** @import { GL } from "./gl.js" */
/** @typedef {{ level: number, x: number, y: number }} Address */
/** @typedef {{ array: WebGLVertexArrayObject, buffers: WebGLBuffer[], vertices: number, copies: number }} Model */

/** The bytes of a model's vertex, and those of one of its copies. */
const STRIDE = 20;

export class Chunk {
  lowest = Infinity;
  highest = -Infinity;
  wet = false;
  /** @type {Model[]} */
  #models = [];
  #gl;
  #tiling;
  #heights;
  #textures;

  /**
   * @param {GL} gl
   * @param {Tiling} tiling
   * @param {Address} address
   * @param {ArrayBuffer} bytes
   */
  constructor(gl, tiling, { level, x, y }, bytes) {
    this.#gl = gl;
    this.#tiling = tiling;
    this.span = tiling.span * 2 ** level;
    this.corner = [x * this.span, y * this.span];
    const [heights, ...rest] = parts(bytes);
    this.#heights = new Float32Array(heights.slice().buffer);
    for (let index = 0; index < this.#heights.length; index += 2) {
      const [ground, water] = [this.#heights[index], this.#heights[index + 1]];
      this.lowest = Math.min(this.lowest, ground);
      this.highest = Math.max(this.highest, ground, water);
      this.wet ||= water > ground;
    }
    const images = rest.splice(0, 3).map((pixels) => texture(gl, tiling.texels, pixels));
    this.#textures = [texture(gl, tiling.quads + 3, this.#heights), ...images];
    for (let index = 0; index < rest.length; index += 2) {
      const [vertices, copies] = rest.slice(index);
      if (vertices.length > 0 && copies.length > 0) this.#models.push(model(gl, vertices, copies));
    }
  }

  /**
   * The height of the ground or the water, between the vertices.
   * @param {Point} point
   * @returns {number}
   */
  height(point) {
    const { quads } = this.#tiling;
    const [x, y] = point.map((metres, axis) => 1 + clamp((metres - this.corner[axis]) / this.span, 0, 1) * quads);
    /** @type {(column: number, row: number) => number} */
    const share = (column, row) => {
      const index = 2 * (row * (quads + 3) + column);
      const weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
      return weight * Math.max(this.#heights[index], this.#heights[index + 1]);
    };
    const [column, row] = [Math.floor(x), Math.floor(y)];
    return share(column, row) + share(column + 1, row) + share(column, row + 1) + share(column + 1, row + 1);
  }

  /** Binds its heights and images to the first four texture units. */
  bind() {
    this.#textures.forEach((own, unit) => {
      this.#gl.activeTexture(this.#gl.TEXTURE0 + unit);
      this.#gl.bindTexture(this.#gl.TEXTURE_2D, own);
    });
  }

  drawModels() {
    for (const { array, vertices, copies } of this.#models) {
      this.#gl.bindVertexArray(array);
      this.#gl.drawArraysInstanced(this.#gl.TRIANGLES, 0, vertices, copies);
    }
  }

  dispose() {
    this.#textures.forEach((own) => this.#gl.deleteTexture(own));
    for (const { array, buffers } of this.#models) {
      this.#gl.deleteVertexArray(array);
      buffers.forEach((own) => this.#gl.deleteBuffer(own));
    }
  }
}

/**
 * Splits a message in which each part follows its length.
 * @param {ArrayBuffer} bytes
 * @returns {Uint8Array[]}
 */
function parts(bytes) {
  const found = [];
  for (let start = 0; start < bytes.byteLength; ) {
    const length = new DataView(bytes).getUint32(start, true);
    found.push(new Uint8Array(bytes, start + 4, length));
    start += 4 + length;
  }
  return found;
}

/**
 * @param {GL} gl
 * @param {Uint8Array} vertices
 * @param {Uint8Array} copies
 * @returns {Model}
 */
function model(gl, vertices, copies) {
  /** @type {(location: number, size: number, type: number, offset: number, divisor: number) => void} */
  const attribute = (location, size, type, offset, divisor) => {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, type, false, STRIDE, offset);
    gl.vertexAttribDivisor(location, divisor);
  };
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  const buffers = [buffer(gl, gl.ARRAY_BUFFER, vertices)];
  attribute(0, 3, gl.FLOAT, 0, 0);
  attribute(1, 3, gl.UNSIGNED_BYTE, 12, 0);
  attribute(2, 2, gl.UNSIGNED_BYTE, 16, 0);
  buffers.push(buffer(gl, gl.ARRAY_BUFFER, copies));
  attribute(3, 3, gl.FLOAT, 0, 1);
  attribute(4, 2, gl.FLOAT, 12, 1);
  return { array, buffers, vertices: vertices.length / STRIDE, copies: copies.length / STRIDE };
}
