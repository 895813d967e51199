// What the viewer offers for copying means the same once it is pasted.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { flags, luaString } from "../../src/live/viewer/text.js";

test("flags come back from the shell as they were", () => {
  const params = { plain: "1.5", "two words": "it's $HOME; `x` \"y\"", "-dash": "" };
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${flags({ seed: "7", params })}`], { encoding: "utf8" });
  const wanted = ["--seed", "7", "--set", "plain=1.5", "--set", `two words=${params["two words"]}`, "--set=-dash="];
  assert.deepEqual(words.trimEnd().split("\n"), wanted);
});

test("names are quoted for Lua", () => {
  assert.equal(luaString('a "b" \\ é\n1'), String.raw`"a \"b\" \\ é\u{a}1"`);
});
