// Building the page. Strings always become text, never markup, since most come from the recipe.

/** @typedef {Node | string | null | false} Child */

const TOAST_MILLISECONDS = 2200;
let toastTimer = 0;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

/**
 * Replaces an element's children, leaving out those that are null or false.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 * @returns {Parent}
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => child !== null && child !== false));
  return parent;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return present(document.getElementById(id));
}

/**
 * @template T
 * @param {T | null | undefined} value
 * @returns {T}
 */
export function present(value) {
  if (value === null || value === undefined) throw new Error("a value is missing");
  return value;
}

/**
 * @param {string} className
 * @param {string} text
 * @returns {HTMLElement}
 */
export function span(className, text) {
  return element("span", { className }, text);
}

/**
 * @param {string} heading
 * @param {Child[]} children
 * @returns {HTMLElement}
 */
export function section(heading, ...children) {
  return element("section", {}, element("h2", {}, heading), ...children);
}

/**
 * The terms and values of a list of facts, leaving out those without a value.
 * @param {[string, Child][]} pairs
 * @returns {HTMLElement[]}
 */
export function facts(pairs) {
  return pairs.flatMap(([term, value]) => (value ? [element("dt", {}, term), element("dd", {}, value)] : []));
}

/**
 * A line of code with a button that copies it.
 * @param {string} text
 * @returns {HTMLElement}
 */
export function copyable(text) {
  const button = element("button", { onclick: () => copy(text) }, "Copy");
  return element("div", { className: "copyable" }, element("code", {}, text), button);
}

/** @param {string} text */
export function copy(text) {
  navigator.clipboard.writeText(text).then(
    () => toast(`Copied ${text}`),
    () => toast(`The browser would not copy ${text}`),
  );
}

/** @param {string} text */
export function toast(text) {
  const box = fill(byId("toast"), text);
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), TOAST_MILLISECONDS);
}

/**
 * Gives a canvas one pixel for each of the screen's.
 * @param {HTMLCanvasElement} canvas
 */
export function matchScreen(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/**
 * @param {() => void} draw
 * @returns {() => void} Asks for one call of `draw` before the next frame.
 */
export function oncePerFrame(draw) {
  let wanted = false;
  return () => {
    if (wanted) return;
    wanted = true;
    requestAnimationFrame(() => {
      wanted = false;
      draw();
    });
  };
}
