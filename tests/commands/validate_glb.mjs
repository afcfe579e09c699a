// Prints the errors that Khronos's validator finds in the given files, as one JSON array.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const errors = [];
for (const path of process.argv.slice(2)) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(path)));
  for (const { severity, code, pointer, message } of report.issues.messages) {
    if (severity === 0) errors.push(`${path} ${pointer}: ${code}: ${message}`);
  }
}
console.log(JSON.stringify(errors));
