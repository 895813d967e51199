// A running `townwright watch`, with the viewer open in Chromium.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
  "--enable-unsafe-swiftshader",
];

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error("there is no chromium on PATH");
  return found;
}

async function addressOf(child) {
  for await (const line of createInterface(child.stderr)) {
    const address = line.match(/http:\S+/);
    if (address) return address[0];
  }
  throw new Error("townwright ended without serving the viewer");
}

export async function start(recipe, viewport = { width: 1280, height: 800 }) {
  // Chromium's sandbox cannot run as root.
  const chromiumSandbox = process.getuid?.() !== 0;
  const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS, chromiumSandbox });
  const folder = mkdtempSync(join(tmpdir(), "townwright-viewer-"));
  const write = (file, contents) => writeFileSync(join(folder, file), contents);
  write("town.lua", recipe);
  const binary = resolve(process.env.TOWNWRIGHT ?? "target/debug/townwright");
  const args = ["watch", "town.lua", "--port", "0", "--no-open"];
  const child = spawn(binary, args, { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  process.on("exit", () => child.kill());
  await once(child, "spawn");
  const address = await addressOf(child);
  child.stderr.resume();

  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport, permissions, reducedMotion: "reduce" });
  page.setDefaultTimeout(120_000);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => /error|warning/.test(message.type()) && complaints.push(message.text()));
  await page.goto(address);

  const revision = (canvas) => page.evaluate((id) => Number(document.getElementById(id).dataset.revision ?? 0), canvas);
  /** Waits until the canvas has drawn a later build than that one. */
  const drawn = (canvas, after = 0) =>
    page.locator(`#${canvas}[data-revision]:not([data-revision=""], [data-revision="${after}"])`).waitFor();
  return {
    page,
    complaints,
    write,
    drawn,
    /** Does something that rebuilds the town, and waits for the new picture. */
    async rebuild(action, canvas = "map") {
      const before = await revision(canvas);
      await action();
      await drawn(canvas, before);
    },
    /** Keeps a screenshot, if SCREENSHOTS names a folder for them. */
    async screenshot(name) {
      if (!process.env.SCREENSHOTS) return;
      mkdirSync(process.env.SCREENSHOTS, { recursive: true });
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    },
    async stop() {
      await browser.close();
      child.kill();
      await once(child, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}
