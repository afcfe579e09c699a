// Usage: node reference_tangents.js IN OUT
// IN holds floats: the positions of all corners, then their normals, then their UVs. OUT gets their tangents.
const fs = require("fs");
const { generateTangents } = require("mikktspace");

const floats = new Float32Array(new Uint8Array(fs.readFileSync(process.argv[2])).buffer);
const corners = floats.length / 8;
const part = (first, end) => floats.subarray(first * corners, end * corners);
fs.writeFileSync(process.argv[3], generateTangents(part(0, 3), part(3, 6), part(6, 8)));
