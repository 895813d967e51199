// Talking to the server.

/** @import { Status } from "./types.d.ts" */

/**
 * @param {string} route
 * @param {unknown} [question]
 * @returns {Promise<Response>}
 */
export async function ask(route, question = null) {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(question),
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @template T
 * @param {string} route
 * @param {unknown} [question]
 * @returns {Promise<T>}
 */
export async function askJson(route, question) {
  return (await ask(route, question)).json();
}

/**
 * Follows the server's status, which is null while it cannot be reached. A hidden tab hangs up, so that
 * it costs the builds nothing and leaves the browser's few connections to other tabs.
 * @param {(status: Status | null) => void} listener
 */
export function follow(listener) {
  /** @type {EventSource | null} */
  let source = null;
  const connect = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource("api/status");
    source.addEventListener("message", (event) => listener(JSON.parse(event.data)));
    source.addEventListener("error", () => listener(null));
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}

/**
 * Keeps one run of a task in flight. Calls made meanwhile become a single run after it.
 * @param {() => Promise<unknown>} task
 * @returns {() => void}
 */
export function coalesced(task) {
  let running = false;
  let wanted = false;
  const run = async () => {
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch((error) => console.warn(error));
    }
    running = false;
  };
  return () => {
    wanted = true;
    if (!running) void run();
  };
}
