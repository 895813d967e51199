// Prints what the Khronos validator finds in one glTF file, as JSON.
import { readFile } from "node:fs/promises";
import process from "node:process";
import validator from "gltf-validator";

const bytes = new Uint8Array(await readFile(process.argv[2]));
// Paving always has texture coordinates, so that its material can be swapped for one with a texture.
const report = await validator.validateBytes(bytes, { ignoredIssues: ["UNUSED_OBJECT"], maxIssues: 50 });
process.stdout.write(JSON.stringify(report.issues));
