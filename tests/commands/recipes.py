"""Small projects for the tests of recipes."""

import json

from programs import kiln, write, write_image

PACK = '[[pack]]\noutput = "out/game.kpak"\nsources = ["art"]\n'


def write_model(path, triangles=1, texture=None):
    """Separate triangles, 1 unit high. `texture` is spelled as the material library should have it."""
    lines = ["vt 0 0", "vt 1 0", "vt 0 1"]
    if texture:
        library = write(f"{path}.mtl", f"newmtl m\nmap_Kd {texture}\n")
        lines += [f"mtllib {library.name}", "usemtl m"]
    for n in range(triangles):
        lines += [f"v 0 0 {n}", f"v 1 0 {n}", f"v 0 1 {n}", "f -3/1 -2/2 -1/3"]
    return write(path, "\n".join(lines) + "\n")


def write_picture(path, size=16, shade=200):
    return write_image(path, [[[shade, x % 256, y % 256] for x in range(size)] for y in range(size)])


def write_project(recipe=PACK):
    write_model("art/hero.obj", 12, "skin.png")
    write_picture("art/skin.png", 32)
    write_model("art/props/crate.obj", 3)
    write_picture("art/ui/icon.png")
    return write("kiln.toml", recipe)


def build(*arguments, **options):
    return json.loads(kiln("build", "--json", *arguments, **options).stdout)


def codes(result):
    return [(each["severity"], each["code"]) for each in result["diagnostics"]]
