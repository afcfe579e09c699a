"""--objects and --lightmap-from, on the sample room."""

from programs import SAMPLES, assets, cook, info, kiln, write, write_image

ROOM = SAMPLES / "room/room.wrl"


def triangles_by_model(pack):
    return {name: asset["lods"][0]["triangles"] for name, asset in assets(pack).items() if asset["type"] == "model"}


def test_every_mode_cooks_all_the_triangles():
    source = info(ROOM)
    assert not [each for each in source["diagnostics"] if each["severity"] != "note"]
    for mode in ("keep", "merge"):
        assert triangles_by_model(cook(ROOM, "--objects", mode, "--lods", 1)) == {"room.wrl": source["triangles"]}
    parts = triangles_by_model(cook(ROOM, "--objects", "split", "--lods", 1))
    assert {"room.wrl#Floor", "room.wrl#couch", "room.wrl#rug"} <= parts.keys()
    assert sum(parts.values()) == source["triangles"]


def test_split_serves_other_formats():
    write("two.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no left\nf 1 2 3\no right\nf 1 2 4\nf 1 4 3\n")
    assert triangles_by_model(cook("two.obj", "--objects", "split")) == {"two.obj#left": 1, "two.obj#right": 2}


def test_a_second_file_supplies_light_maps():
    write("plain.wrl", "#VRML V1.0 ascii\nCube {}")
    write("baked/light.wrl", "#VRML V1.0 ascii\nTexture2 { filename light.png } Cube {}")
    write("baked/other.wrl", "#VRML V1.0 ascii\nTexture2 { filename light.png } Cube { width 3 }")
    write_image("baked/light.png", [[[200, 100, 50]] * 4] * 4)
    textures = info("plain.wrl", "--lightmap-from", "baked/light.wrl")["materials"][0]["textures"]
    assert [(each["role"], each["found"]) for each in textures] == [("lightmap", True)]
    cooked = assets(cook("plain.wrl", "--lightmap-from", "baked/light.wrl"))
    assert sorted(asset["type"] for asset in cooked.values()) == ["model", "texture"]
    refused = kiln("cook", "plain.wrl", "--lightmap-from", "baked/other.wrl", "-o", "out.kpak", status=1)
    assert "[lightmap-mismatch]" in refused.stderr
