"""Every row of cases/CASES.tsv: a file with one trap, and a jq expression that must hold of `kiln info --json`."""

import csv
import hashlib
import json
import subprocess

import numpy as np
import pytest
from programs import CASES, cook, info, kiln, read_image

with open(CASES / "CASES.tsv", encoding="utf-8", newline="") as table:
    ROWS = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def measure_pixels(source):
    kiln("image", source, "-o", "out.tga")
    pixels = read_image("out.tga")
    rows, columns = pixels.shape[0] // 2, pixels.shape[1] // 2
    quarters = [pixels[:rows, :columns], pixels[:rows, columns:], pixels[rows:, :columns], pixels[rows:, columns:]]
    return {
        "sha256": hashlib.sha256(pixels.astype(np.uint8).tobytes()).hexdigest(),
        "corners": pixels[[0, 0, -1, -1], [0, -1, 0, -1]].tolist(),
        "quadrants": [quarter.mean(axis=(0, 1)).tolist() for quarter in quarters],
    }


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['case']}/{row['file']}")
def test_case(row):
    source = CASES / row["case"] / row["file"]
    facts = info(source)
    if facts["kind"] == "image":
        facts.update(measure_pixels(source))
    verdict = subprocess.run(["jq", row["check"]], input=json.dumps(facts), capture_output=True, text=True)
    assert verdict.stdout.strip() == "true", f"{row['why']}\n{verdict.stderr}{facts}"
    cook(source, "--no-cache")
