"""Small sources, and builds that are checked against one with no cache."""

import json
import os
import time
from pathlib import Path

import numpy as np
from programs import kiln, write, write_image

MD5_MESH = """MD5Version 10
commandline ""
numJoints 1
numMeshes 1
joints {{
  "root" -1 ( 0 0 0 ) ( 0 0 0 )
}}
mesh {{
  shader "{material}"
  numverts 3
  vert 0 ( 0 0 ) 0 1
  vert 1 ( 2 0 ) 1 1
  vert 2 ( 0 2 ) 2 1
  numtris 1
  tri 0 0 1 2
  numweights 3
  weight 0 0 1 ( 0 0 0 )
  weight 1 0 1 ( {size} 0 0 )
  weight 2 0 1 ( 0 1 0 )
}}
"""


def picture(path, shade, side=4):
    """As a TGA, every shade has the same size."""
    return write_image(path, np.full((side, side, 3), (shade, 255 - shade, 7)))


def noise(path, seed, side):
    return write_image(path, np.random.default_rng(seed).integers(0, 256, (side, side, 3)))


def obj_text(library, size=1, uv=0.5):
    return f"mtllib {library}\nv 0 0 0\nv {size} 0 0\nv 0 1 0\nvt 0 0\nvt {uv} 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n"


def model(path, texture, size=1, uv=0.5):
    """An OBJ, and beside it a library that names `texture`."""
    library = Path(path).with_suffix(".mtl")
    write(library, f"newmtl m\nmap_Kd {texture}\n")
    return write(path, obj_text(library.name, size, uv))


def md5_mesh(path, material, size=1):
    return write(path, MD5_MESH.format(material=material, size=size))


def material(name, image):
    return f"{name}\n{{\n  diffusemap {image}\n}}\n"


def let_stamps_settle():
    """Until then kiln distrusts a file's times and hashes it, which would hide a fault in its use of them."""
    time.sleep(0.08)


def keeping_size_and_time(path, edit):
    before = os.stat(path)
    edit()
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert os.stat(path).st_size == before.st_size


def cook_json(*arguments, pack="out.kpak", **options):
    return json.loads(kiln("cook", *arguments, "-o", pack, "--json", **options).stdout)


def with_status(result, status):
    return sorted(asset["name"] for asset in result["assets"] if asset["status"] == status)


def clean_pack(*arguments):
    kiln("cook", *arguments, "-o", "clean.kpak", "--no-cache")
    return Path("clean.kpak").read_bytes()


def build(*arguments, pack="out.kpak"):
    """Cooks, checks the pack and the messages against a clean build, and returns the names of what was cooked."""
    result = cook_json(*arguments, pack=pack)
    clean = cook_json(*arguments, "--no-cache", pack="clean.kpak")
    assert Path(pack).read_bytes() == Path("clean.kpak").read_bytes()
    assert result["diagnostics"] == clean["diagnostics"]
    return with_status(result, "cooked")


def cache_entries(folder=None):
    return sorted(Path(folder or Path(os.environ["XDG_CACHE_HOME"], "kiln")).glob("*/??/[0-9a-f]*"))


def temporary_files():
    return [*Path().rglob(".kiln-*"), *Path(os.environ["XDG_CACHE_HOME"]).rglob(".kiln-*")]
