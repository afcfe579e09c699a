"""Runs clang-tidy on the given C++ files: `tidy.py BUILD_FOLDER FILE...`.

The build folder is a unity build, so the standard headers are analysed once for each folder and not for each file.
A unit that has passed is remembered by the hash of its preprocessed text, and is not checked again.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
PASSES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "kiln-lint")


@dataclass
class Unit:
    file: Path
    folder: Path
    command: list[str]  # the compiler and its flags, without input or output
    sources: set[Path]


def read_units(build: Path) -> list[Unit]:
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        members = re.findall(r'#include "(.*)"', file.read_text()) if "/Unity/" in entry["file"] else [str(file)]
        words = shlex.split(entry["command"])
        sources = {Path(member).resolve() for member in members}
        units.append(Unit(file, Path(entry["directory"]), words[: words.index("-o")], sources))
    return units


def check(unit: Unit, build: Path, configuration: bytes) -> bool:
    # Comments are kept, since they can switch a check off.
    preprocess = [*unit.command, "-E", "-C", "-P", str(unit.file)]
    text = subprocess.run(preprocess, cwd=unit.folder, capture_output=True).stdout
    described = (text + " ".join(unit.command).encode()).replace(bytes(ROOT), b"")
    passed = PASSES / hashlib.sha256(configuration + described).hexdigest()
    if text and passed.exists():
        return True
    tidy = [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", "-p", str(build), str(unit.file)]
    done = subprocess.run(tidy, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, end="", flush=True)
        return False
    passed.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    asked = {Path(name).resolve() for name in sys.argv[2:]}
    folders = {file.parent for file in asked}
    units = [unit for unit in read_units(build) if any(source.parent in folders for source in unit.sources)]
    units.sort(key=lambda unit: -len(unit.sources))
    unbuilt = {file for file in asked if file.suffix != ".h"}.difference(*(unit.sources for unit in units))
    for file in sorted(unbuilt):
        print(f"{file}: no target builds this file, so it cannot be checked")

    PASSES.mkdir(parents=True, exist_ok=True)
    configuration = subprocess.check_output([TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    print(f"{TIDY}: {len(units)} units", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda unit: check(unit, build, configuration), units))
    return 0 if all(results) and not unbuilt else 1


if __name__ == "__main__":
    sys.exit(main())
