// A designer's session, from the first picture to the 3D view. The tests run in order, on one page.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";

import { start } from "./rig.js";

const WORLD = 400;
const RECIPE = `
town.world { size = ${WORLD}, seed = 3 }
town.terrain { hills = town.param("hills", 8, { min = 0, max = 30 }) }
town.river { path = { { 320, 400 }, { 300, 200 }, { 330, 0 } }, width = 12 }
town.junction { name = "market", at = { 200, 200 }, control = "signals" }
town.road { name = 'high "<b>street"', class = "main", path = { { 0, 200 }, { 400, 200 } } }
town.road { name = "cross", class = "main", path = { { 200, 0 }, { 200, 400 } } }
town.ban { from = "cross:start", to = 'high "<b>street":end' }
town.lots { area = { min = { 20, 120 }, max = { 270, 280 } } }
town.scatter { name = "woods" }
`;
const EDITED = `${RECIPE}town.road { name = "track", class = "track", path = { { 0, 330 }, { 200, 330 } } }\n`;

let rig;
let page;
before(async () => {
  rig = await start(RECIPE);
  page = rig.page;
  await rig.drawn("map");
});
// The browser remarks on the speed of reading pixels back, which only these tests do.
afterEach(() => assert.deepEqual(rig.complaints.splice(0).filter((text) => !/GPU stall|readback/.test(text)), []));
after(() => rig?.stop());

const save = (recipe, canvas) => rig.rebuild(() => rig.write("town.lua", recipe), canvas);
const text = (selector) => page.locator(selector).innerText();
const clipboard = () => page.evaluate(() => navigator.clipboard.readText());

/** Shows the whole world, and gives the place on the page of one of its points. */
async function fitted([x, y]) {
  await page.keyboard.press("Escape");
  await page.click("#zoom-fit");
  const box = await page.locator("#map").boundingBox();
  const scale = (0.96 * Math.min(box.width, box.height)) / WORLD;
  return [box.x + box.width / 2 + (x - WORLD / 2) * scale, box.y + box.height / 2 - (y - WORLD / 2) * scale];
}

/** The share of the stage's pixels that pass each test. */
async function shares(tests) {
  const shot = (await page.locator("#stage").screenshot()).toString("base64");
  const pixels = await page.evaluate(async (shot) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(shot), (byte) => byte.charCodeAt(0))]));
    const context = new OffscreenCanvas(200, 160).getContext("2d");
    context.imageSmoothingEnabled = false;
    context.drawImage(image, 0, 0, 200, 160);
    return [...context.getImageData(0, 0, 200, 160).data];
  }, shot);
  const colours = Array.from({ length: pixels.length / 4 }, (_, index) => pixels.slice(4 * index, 4 * index + 3));
  return tests.map((passes) => colours.filter(passes).length / colours.length);
}

/** The colour of the map at a place on the page. */
function colourAt([x, y]) {
  return page.locator("#map").evaluate((canvas, [x, y]) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
  }, [x, y]);
}

test("an edit changes the picture", async () => {
  const place = await fitted([100, 330]);
  const [red, green] = await colourAt(place);
  assert.ok(green > red, "grass at first");
  await save(EDITED);
  const [newRed, newGreen] = await colourAt(place);
  assert.ok(newRed > newGreen, "then gravel");
  assert.match(await text("#changes"), /movements gained/);
  await rig.screenshot("map");
});

test("an error shows over the old town, and a fix clears it", async () => {
  const place = await fitted([100, 330]);
  const colour = await colourAt(place);
  rig.write("town.lua", `${EDITED}town.road { nmae = "slip" }\n`);
  await page.locator("#failure .at-fault").waitFor();
  assert.match(await text("#failure"), /town\.lua:12[^]*did you mean `name`/);
  assert.match(await text("#failure .at-fault"), /nmae = "slip"/);
  assert.match(await text("#state"), /stale/);
  assert.deepEqual(await colourAt(place), colour);
  await rig.screenshot("error");
  await save(EDITED);
  assert.ok(await page.locator("#failure").isHidden());
});

test("a junction says why a movement was removed, and its line forces it back", async () => {
  await page.mouse.click(...(await fitted([200, 200])));
  const removed = page.locator("#inspector .row", { hasText: "banned" });
  assert.match(await removed.innerText(), /cross:start 1 → high "<b>street":end 1[^]*The recipe bans it/);
  await removed.click();
  await page.click("#inspector .copyable button");
  const line = await clipboard();
  assert.match(line, /^town\.force \{ at = "market"/);
  await rig.screenshot("junction");

  const scale = await page.locator("#scale-bar").boundingBox();
  await save(EDITED + line);
  await page.locator("#inspector .row", { hasText: "forced" }).waitFor();
  assert.equal(await text("#inspector h3"), "market", "the selection is kept");
  assert.deepEqual(await page.locator("#scale-bar").boundingBox(), scale, "and so is the camera");
});

test("signal phases can be stepped through", async () => {
  const greens = () => page.locator("#inspector .row", { hasText: "green" }).allInnerTexts();
  await page.getByText("Step ›").click();
  const first = await greens();
  await page.getByText("Step ›").click();
  assert.ok(first.length > 0);
  assert.notDeepEqual(await greens(), first);
});

test("a road shows its profile and its source line", async () => {
  await page.mouse.click(...(await fitted([260, 200])));
  await page.locator("#inspector .profile").waitFor();
  assert.equal(await text("#inspector h3"), 'high "<b>street"');
  assert.match(await text("#inspector"), /bridge of[^]*town\.lua:6/);
  await rig.screenshot("road");
});

test("the pointer's place can be read and copied", async () => {
  await page.mouse.move(...(await fitted([120, 60])));
  await page.locator("#pointer", { hasText: "height" }).waitFor();
  await page.keyboard.press("c");
  const [x, y] = (await clipboard()).match(/^\{ (.+), (.+) \}$/).slice(1);
  assert.ok(Math.hypot(x - 120, y - 60) < 1);
});

test("a parameter rebuilds the town and shows its flag", async () => {
  await rig.rebuild(async () => {
    await page.getByRole("spinbutton", { name: "hills" }).fill("14");
    await page.keyboard.press("Enter");
  });
  await rig.rebuild(() => page.getByText("Next seed").click());
  assert.equal(await text("#flags code"), "--seed 4 --set hills=14");
});

test("a parameter that leaves the recipe takes its value with it", async () => {
  await save(EDITED.replace(/town\.param\(.*?\)/, "8"));
  assert.equal(await text("#flags code"), "--seed 4");
  await save(EDITED);
});

test("a rejected town lists its faults, and each flies to its place", async () => {
  await fitted([0, 0]);
  await save(`${EDITED}town.ban { at = "market", from = "cross:end" }`);
  assert.equal(await text("#state"), "Rejected");
  await page.locator(".issue.error", { hasText: "lane_stranded" }).click();
  assert.equal(await text("#inspector h3"), "market");
  await rig.screenshot("rejected");
  await save(EDITED);
});

test("the 3D view draws land, water, roofs and roads, and follows an edit", async () => {
  const kinds = [
    ([red, green, blue]) => green > red + 10 && green > blue + 20,
    ([red, , blue]) => blue > red + 45,
    ([red, green]) => red > green + 40,
    (colour) => Math.max(...colour) < 100 && Math.max(...colour) - Math.min(...colour) < 14,
  ];
  await fitted([0, 0]);
  await page.click("#show-relief");
  await rig.drawn("relief");
  await page.locator("#toast").waitFor({ state: "hidden" });
  const [land, water, roofs, roads] = await shares(kinds);
  await rig.screenshot("relief");
  assert.ok(land > 0.2 && water > 0.002 && roofs > 0.002 && roads > 0.005, `${[land, water, roofs, roads]}`);

  // Any picture will do as a pack: this one is a blue pixel.
  const pixel = await page.evaluate(() => {
    const context = Object.assign(document.createElement("canvas"), { width: 1, height: 1 }).getContext("2d");
    Object.assign(context, { fillStyle: "blue" }).fillRect(0, 0, 1, 1);
    return context.canvas.toDataURL().split(",")[1];
  });
  rig.write("blue.png", Buffer.from(pixel, "base64"));
  await save(`${EDITED}town.surface { name = "asphalt", packs = { "blue.png" } }`, "relief");
  assert.ok((await shares(kinds))[1] > water + 0.005, "the roads take the image");
});
