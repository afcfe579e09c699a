// Prints what ktx-parse makes of a KTX2 file, as JSON with the levels in hexadecimal.
import { readFileSync } from "node:fs";
import * as ktx from "ktx-parse";

const file = ktx.read(new Uint8Array(readFileSync(process.argv[2])));
const formatNames = Object.keys(ktx).filter((key) => key.startsWith("VK_FORMAT_"));

console.log(
  JSON.stringify({
    ...file,
    vkFormat: formatNames.find((name) => ktx[name] === file.vkFormat),
    descriptor: file.dataFormatDescriptor[0],
    levels: file.levels.map((level) => ({
      offset: level.levelData.byteOffset,
      data: Buffer.from(level.levelData).toString("hex"),
      size: level.uncompressedByteLength,
    })),
  }),
);
