"""Sources and calls that are slightly wrong: each gives the clean result, or says what is amiss."""

import zipfile
from pathlib import Path

import pytest
from programs import CASES, cook, info, kiln, write, write_image

POINTS = "v 0 0 0\nv 2 0 0\nv 0 3 0\n"
TRIANGLE = POINTS + "f 1 2 3\n"
DRESSED = "mtllib a.mtl\nusemtl m\n" + TRIANGLE
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'4' * 64}\nsize 12345\n"
ASE_BOX = (CASES / "ase-world-space/box.ase").read_text()
NO_BREAK = "\u00a0"


def codes(described):
    return [each["code"] for each in described["diagnostics"]]


def textures(described):
    return [(each["role"], each["path"], each["found"]) for each in described["materials"][0]["textures"]]


@pytest.mark.parametrize("name", ["a.obj", "a.glb", "a.3ds", "a.wrl", "a.tga", "a.pk3", "a.kpak"])
def test_a_git_lfs_pointer_is_named_as_one(name):
    assert codes(info(write(name, POINTER), status=1)) == ["lfs-pointer"]


@pytest.mark.parametrize("name", ["a.mtl", "a.png"])
def test_a_git_lfs_pointer_fails_the_model_that_needs_it(name):
    write("a.mtl", "newmtl m\nmap_Kd a.png\n")
    write(name, POINTER)
    message = kiln("cook", write("a.obj", DRESSED), "-o", "a.kpak", status=1).stderr
    assert f"{name}:1:1: error: this is a Git LFS pointer" in message


def test_verify_names_a_git_lfs_pointer():
    assert "[lfs-pointer]" in kiln("verify", write("a.kpak", POINTER), status=1).stderr


@pytest.mark.parametrize("flag", ["--lightmap-from", "--model", "--skin", "--anims"])
def test_a_setting_for_another_format_gets_a_warning(flag):
    write("b.wrl", "#VRML V1.0 ascii\nCube {}")
    described = info(write("a.obj", TRIANGLE), flag, "b.wrl")
    assert codes(described) == ["unused-setting"] and flag in described["diagnostics"][0]["message"]


def test_a_skin_for_a_whole_folder_passes_over_other_formats():
    cook(write("art/a.obj", TRIANGLE).parent, "--skin", "blue", "--strict")


def test_a_root_that_does_not_exist_gets_a_warning():
    write("art/a.obj", TRIANGLE)
    zipfile.ZipFile("more.zip", "w").close()
    described = info("art/a.obj", "--root", "art/", "--root", "more.zip", "--root", "atr")
    assert [(each["code"], each["file"]) for each in described["diagnostics"]] == [("missing-root", "atr")]


def test_info_lists_the_sources_in_a_folder_or_an_archive():
    files = [write("art/props/a.obj", TRIANGLE), write_image("art/b.png", [[0]]), write("art/notes.txt", "")]
    with zipfile.ZipFile("art.zip", "w") as archive:
        for file in files:
            archive.write(file, file.relative_to("art"))
    for path, kind in [("art", "folder"), ("art.zip", "archive")]:
        described = info(path)
        assert (described["kind"], described["format"]) == ("folder", kind)
        assert described["sources"] == [
            {"name": "b.png", "path": f"{path}/b.png", "kind": "image"},
            {"name": "props/a.obj", "path": f"{path}/props/a.obj", "kind": "model"},
        ]
        assert described["skipped"] == [f"{path}/notes.txt"]
        assert f"{kind} with 1 model, 1 image and 1 other file" in kiln("info", path).stdout


def test_an_option_is_not_taken_as_the_value_of_the_one_before():
    assert "--output needs a value" in kiln("cook", write("a.obj", TRIANGLE), "-o", "--strict", status=2).stderr


def test_a_wrong_call_still_prints_json():
    described = info("a.obj", "--no-such-flag", status=2)
    assert not described["ok"] and codes(described) == ["usage"]


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.wrl", "#VRML V2.0 utf8\n" + "Group { children [" * 3000),
        ("b.wrl", "#VRML V2.0 utf8\n" + "PROTO A [] {" * 3000),
        ("a.ase", "*GROUP {" * 3000),
    ],
    ids=["groups", "prototypes", "ase"],
)
def test_nesting_cannot_be_raised_past_what_the_stack_holds(name, text):
    write(name, text)
    assert "at most 1024" in kiln("info", name, "--limit", "nesting=1025", status=2).stderr
    assert codes(info(name, "--limit", "nesting=1024", status=1)) == ["past-limit"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_no_break_spaces_are_spaces(encoding):
    write_image(f"red{NO_BREAK}brick.png", [[9]])
    for name, text in [("a.mtl", "newmtl m\n  map_Kd red brick.png\n"), ("a.obj", DRESSED), ("a.ase", ASE_BOX)]:
        quoted = text.replace("\t", " ").split('"')
        quoted[::2] = [part.replace(" ", NO_BREAK) for part in quoted[::2]]
        write(name, '"'.join(quoted).encode(encoding))
    described = info("a.obj", "--strict")
    assert described["area"] == 3 and textures(described) == [("base_color", f"red{NO_BREAK}brick.png", True)]
    assert info("a.ase", "--strict")["volume"] == pytest.approx(4 * 6 * 8)


def test_a_nul_after_a_line_is_a_space():
    write("a.mtl", "newmtl m\n")
    described = info(write("a.obj", DRESSED.replace("\n", "\0\n")), "--strict")
    assert described["area"] == 3 and described["materials"][0]["name"] == "m"


@pytest.mark.parametrize(
    "line, code", [("v-1 0 0", "syntax"), ("vt0.5 1", "syntax"), ("f1 2 3", "syntax"), ("\0" * 512 + "5 1", "damaged")]
)
def test_an_obj_line_that_would_shift_the_indices_is_an_error(line, code):
    (fault,) = info(write("a.obj", f"v 9 9 9\n{line}\n{TRIANGLE}"), status=1)["diagnostics"]
    assert (fault["code"], fault["line"]) == (code, 2)


def test_a_name_that_ends_in_a_backslash_does_not_swallow_the_next_statement():
    write_image("shine.png", [[9]])
    write("a.mtl", "newmtl m\nmap_Kd C:\\art\\\nmap_Ks shine.png\n")
    described = info(write("a.obj", "mtllib a.mtl\nusemtl m\no props\\\n" + POINTS + "v 9 9 9\nf 1 2\\\n3\n"))
    assert described["area"] == 3 and ("specular", "shine.png", True) in textures(described)


def test_an_option_with_no_value_does_not_swallow_the_map():
    write_image("a.png", [[9]])
    write("a.mtl", "newmtl m\nmap_Kd -clamp a.png\n")
    assert textures(info(write("a.obj", DRESSED))) == [("base_color", "a.png", True)]


@pytest.mark.parametrize("line", ["v 3.402823e38 0 0", "vt 1e30 0", "vn 0 -1e30 0"])
def test_a_huge_number_in_an_obj_costs_only_its_own_value(line):
    described = info(write("a.obj", f"{POINTS}{line}\nvt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n"))
    assert described["area"] == 3
    assert [(each["code"], each["line"]) for each in described["diagnostics"]] == [("bad-number", 4)]


def test_zbrush_colours_are_reported_as_dropped():
    (warning,) = info(write("a.obj", POINTS + "#MRGB ffff0000ff00ff00\n#MRGB ff0000ff\nf 1 2 3\n"))["diagnostics"]
    assert (warning["code"], warning["line"], warning["count"]) == ("dropped", 4, 2)


@pytest.mark.parametrize("x, size, expected", [(4500000, 20, ["far-from-origin"]), (4500000, 9000, []), (5000, 1, [])])
def test_a_model_too_far_away_for_floats_gets_a_warning(x, size, expected):
    assert codes(info(write("a.obj", f"v {x} 0 0\nv {x + size} 0 0\nv {x} {size} 0\nf 1 2 3\n"))) == expected


def test_an_empty_model_gets_a_warning():
    assert codes(info(write("a.wrl", "#VRML V2.0 utf8\n"))) == ["no-geometry"]
    assert codes(info(write("a.ase", ASE_BOX.replace("MESH_FACE_LIST", "MESH_FACES")))) == ["no-geometry"]


def test_a_repeated_ase_vertex_gets_a_warning():
    line = next(line for line in ASE_BOX.splitlines(True) if "*MESH_VERTEX " in line)
    assert codes(info(write("a.ase", ASE_BOX.replace(line, line * 2)))) == ["bad-numbering"]


def test_an_unclosed_ase_object_does_not_swallow_the_next():
    box = "".join(ASE_BOX.partition("*GEOMOBJECT")[1:])
    described = info(write("a.ase", ASE_BOX.rpartition("}")[0] + box))
    assert described["triangles"] == 24 and codes(described) == ["unclosed-block"]


def test_vrml_children_that_a_repeated_field_replaces_are_reported():
    text = "#VRML V2.0 utf8\nGroup { children Shape { geometry Cone {} }\nchildren Shape { geometry Box {} } }"
    described = info(write("a.wrl", text))
    assert described["triangles"] == 12
    assert [(each["code"], each["line"]) for each in described["diagnostics"]] == [("dropped", 2)]


def test_a_vrml97_texture_transform_follows_the_standards_formula():
    """Tc' = -C S R C T Tc, so the centre is added before the scale and taken off after it."""
    transform = "TextureTransform { center 0.5 0.25 scale 2 3 translation 1 0 }"
    appearance = f"Appearance {{ texture PixelTexture {{ image 1 1 1 9 }} textureTransform {transform} }}"
    write("a.wrl", f"#VRML V2.0 utf8\nShape {{ appearance {appearance} geometry Box {{}} }}")
    kiln("export", cook("a.wrl"), "-o", "a.obj")
    assert f"-s 2 3 1 -o {2 * (1 + 0.5) - 0.5} {3 * 0.25 - 0.25} 0" in Path("a.mtl").read_text()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_syntax_error_in_a_text_fbx_has_its_line(line_end):
    text = "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n  FBXVersion: 7400\n}\nstray\nObjects: {\n}\n"
    assert info(write("a.fbx", text.replace("\n", line_end)), status=1)["diagnostics"][-1]["line"] == 5
