// Small helpers over WebGL2.

import { present } from "../dom.js";

/** @typedef {WebGL2RenderingContext} GL */

/** A linked pair of shaders. */
export class Program {
  #gl;
  #program;
  /** @type {Map<string, { type: number, location: WebGLUniformLocation | null }>} */
  #uniforms = new Map();

  /**
   * @param {GL} gl
   * @param {{ vertex: string, fragment: string }} sources
   */
  constructor(gl, { vertex, fragment }) {
    this.#gl = gl;
    const program = (this.#program = gl.createProgram());
    gl.attachShader(program, compile(gl, gl.VERTEX_SHADER, vertex));
    gl.attachShader(program, compile(gl, gl.FRAGMENT_SHADER, fragment));
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program) ?? "");
    for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
      const { name, type } = present(gl.getActiveUniform(program, index));
      this.#uniforms.set(name.replace("[0]", ""), { type, location: gl.getUniformLocation(program, name) });
    }
  }

  /**
   * Makes it the current program, and sets those of the uniforms that it uses.
   * @param {Record<string, number[]>} values
   */
  use(values) {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    for (const [name, { type, location }] of this.#uniforms) {
      const value = values[name];
      if (!value) continue;
      if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, value);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, value);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, value);
      else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, value);
      else if (type === gl.FLOAT) gl.uniform1fv(location, value);
      else gl.uniform1iv(location, value);
    }
  }
}

/**
 * @param {GL} gl
 * @param {number} type
 * @param {string} source
 * @returns {WebGLShader}
 */
function compile(gl, type, source) {
  const shader = present(gl.createShader(type));
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader) ?? "");
  return shader;
}

/**
 * A filled buffer, which is left bound.
 * @param {GL} gl
 * @param {number} target
 * @param {ArrayBufferView} data
 * @returns {WebGLBuffer}
 */
export function buffer(gl, target, data) {
  const made = gl.createBuffer();
  gl.bindBuffer(target, made);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return made;
}

/**
 * A square texture: of two floats that are read one by one, or of four bytes that are filtered.
 * @param {GL} gl
 * @param {number} side
 * @param {Float32Array | Uint8Array} data
 * @returns {WebGLTexture}
 */
export function texture(gl, side, data) {
  const made = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, made);
  if (data instanceof Float32Array) {
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RG32F, side, side, 0, gl.RG, gl.FLOAT, data);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  } else {
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, side, side, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
    mipmap(gl, gl.TEXTURE_2D);
  }
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return made;
}

/**
 * Filters the bound texture so that it neither shimmers from afar nor blurs at a slant.
 * @param {GL} gl
 * @param {number} target
 */
export function mipmap(gl, target) {
  gl.generateMipmap(target);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
  if (anisotropy) gl.texParameterf(target, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, 4);
}
