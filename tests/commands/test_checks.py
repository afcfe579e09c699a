"""Warning levels, budgets, reports for CI servers, and `kiln diff`."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from programs import SAMPLES, assets, cook, kiln, write
from recipes import PACK, build, codes, write_model, write_picture, write_project

GAME = Path("out/game.kpak")


@pytest.mark.parametrize(
    "text, flags, levels",
    [
        ("", [], {"a": "warning", "b": "warning"}),
        ("warnings.missing-texture = 'ignore'", ["--strict"], {}),
        ("warnings.missing-texture = 'error'", [], {"a": "error", "b": "error"}),
        ("warnings.missing-texture = 'error'", ["--warning=missing-texture=ignore"], {}),
        ("strict = true", ["--no-strict"], {"a": "warning", "b": "warning"}),
        (
            "strict = true\nrule = {match = 'b.obj', warnings.missing-texture = 'warn'}",
            [],
            {"a": "error", "b": "warning"},
        ),
        ("[[rule]]\nmatch = 'a.obj'\nwarnings.missing-texture = 'ignore'", [], {"b": "warning"}),
        ("[profile.ship]\nstrict = true", ["--profile=ship"], {"a": "error", "b": "error"}),
    ],
)
def test_warning_levels_apply_to_cached_jobs_too(text, flags, levels):
    for name in "ab":
        write_model(f"art/{name}.obj", texture="absent.png")
    write("kiln.toml", PACK)
    build()
    write("kiln.toml", PACK + text)
    result = build(*flags, status=int("error" in levels.values()))
    assert {Path(each["file"]).name[0]: each["severity"] for each in result["diagnostics"]} == levels


def test_a_misspelled_code_is_doubted():
    write_project(PACK + "warnings.missing-textures = 'error'")
    assert re.search("kiln.toml:4:.*did you mean 'missing-texture'", kiln("build").stderr)
    assert "did you mean 'dropped'" in kiln("build", "--warning", "droped=error", status=2).stderr


@pytest.mark.parametrize("key", ["triangles", "texture-size", "draw-calls", "joints", "asset-bytes", "pack-bytes"])
@pytest.mark.parametrize("compress", ["false", "true"])
def test_a_budget_allows_its_limit_and_no_more(key, compress):
    recipe = f"{PACK}compress = {compress}\n"
    if key == "joints":
        recipe = recipe.replace("art", str(SAMPLES / "foundry/models/stoker/stoker.md5mesh")) + "format = 'rgba8'\n"
    write_project(recipe)
    write("art/two.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\n")
    write("art/two.obj", "mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 4\n")
    build()
    before = GAME.read_bytes()
    figure = {
        "triangles": 12,
        "texture-size": 32,
        "draw-calls": 2,
        "joints": max(asset.get("joints", 0) for asset in assets(GAME).values()),
        "asset-bytes": max(asset["bytes"] for asset in assets(GAME).values()),
        "pack-bytes": len(before),
    }[key]
    write("kiln.toml", f"{recipe}budget.{key} = {figure}")
    assert codes(build()) == []

    write(GAME, b"the last good pack")
    write("kiln.toml", f"{recipe}budget.{key} = {figure - 1}")
    error = build(status=1)["diagnostics"][0]
    assert error["code"] == "over-budget"
    assert re.search(rf"\b{figure}\b.*the limit is {figure - 1}\b.*{key} in kiln.toml:\d", error["message"])
    assert GAME.read_bytes() == b"the last good pack"


def over_budget(*flags, status=1):
    return [(each["severity"], each["file"]) for each in build(*flags, status=status)["diagnostics"]]


def test_budgets_by_rule():
    tight = PACK + "budget = {triangles = 2, texture-size = 16}\n"
    hero = "[[rule]]\nmatch = 'hero.obj'\nbudget = {triangles = 'none', texture-size = 32}\n"
    write_project(tight + hero)
    assert over_budget() == [("error", "art/props/crate.obj")]
    assert over_budget("--budget", "triangles=11") == [("error", "art/hero.obj")]

    write_model("art/extra.obj", texture="skin.png")
    write("kiln.toml", "strict = true\n" + tight + hero + "[[rule]]\nmatch = 'props'\nwarnings.over-budget = 'warn'")
    assert over_budget() == [("warning", "art/props/crate.obj"), ("error", "art/skin.png")]


def test_cook_takes_the_same_checks():
    write_project()
    flags = ["--budget=pack-bytes=1K", "--junit=j.xml", "--annotations=github"]
    done = kiln("cook", "art", "-o", "a.kpak", *flags, status=1)
    assert "the limit is 1024 bytes" in done.stderr and "\n::error file=a.kpak," in done.stderr
    assert ElementTree.parse("j.xml").find(".//failure").get("type") == "over-budget"


ODD_NAME = "art/a,b: 100% <&\"'>\n\x01\uffff.glb"


def test_github_annotations(tmp_path):
    write_project()
    write(ODD_NAME, "solid")
    write_model("art/b.obj", texture="50%0A.png")
    assert "::" not in kiln("build", status=1).stderr
    in_actions = {**os.environ, "GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(tmp_path)}
    assert "::" not in kiln("build", "--annotations=none", status=1, env=in_actions).stderr

    done = kiln("build", "--json", status=1, env=in_actions, cwd="art")
    commands = re.findall(r"^::(\w+) (.*?)::(.*)$", done.stderr, re.M)
    diagnostics = json.loads(done.stdout)["diagnostics"]
    assert len(commands) == len(diagnostics) >= 2
    files = []
    for (severity, properties, message), diagnostic in zip(commands, diagnostics):
        fields = {key: unquote(value) for key, value in (pair.split("=", 1) for pair in properties.split(","))}
        assert (severity, unquote(message)) == (diagnostic["severity"], diagnostic["message"])
        assert int(fields.get("line", 0)) == (diagnostic["line"] or 0)
        files.append(fields["file"])
    assert set(files) == {ODD_NAME.replace("\x01", "\\x01"), "art/b.obj.mtl"}


def test_junit():
    write_project(PACK + "[[pack]]\noutput = 'ui.kpak'\nsources = 'art/ui'\n")
    write(ODD_NAME, "solid")
    write_model("art/b.obj", texture="]]>.png")
    result = build("--junit", "reports/kiln.xml", status=1)
    top = ElementTree.parse("reports/kiln.xml").getroot()
    assert [(suite.get("name"), suite.get("failures")) for suite in top] == [("out/game.kpak", "1"), ("ui.kpak", "0")]
    assert int(top.get("tests")) == len(top.findall(".//testcase")) == len(result["assets"]) + 2
    (failed,) = top.findall(".//testcase[failure]")
    assert failed.get("name").startswith("art/a,b: 100% <&\"'>")
    assert "]]>.png" in top.find(".//testcase[@name='art/b.obj']/system-out").text

    write("kiln.toml", "oops")
    build("--junit", "reports/kiln.xml", status=2)
    assert "kiln.toml:1:" in ElementTree.parse("reports/kiln.xml").find(".//failure").text


def test_diff():
    write_project()
    old = cook("art", pack="old.kpak")
    assert "0 added, 0 removed, 0 changed, 4 unchanged" in kiln("diff", old, cook("art", pack="same.kpak")).stdout

    write_model("art/hero.obj", 20, "skin.png")
    write_picture("art/skin.png", 32, shade=1)
    Path("art/ui/icon.png").rename("art/a\x1b[2J.png")
    new = cook("art", pack="new.kpak")
    result = json.loads(kiln("diff", old, new, "--json", status=1).stdout)
    assert {kind: [each["name"] for each in result[kind]] for kind in ("added", "removed", "changed")} == {
        "added": ["a\x1b[2J.png"],
        "removed": ["ui/icon.png"],
        "changed": ["hero.obj", "skin.png"],
    }
    assert (result["ok"], result["same"], result["unchanged"]) == (True, False, 1)
    assert (result["old_bytes"], result["new_bytes"]) == (old.stat().st_size, new.stat().st_size)
    for side, pack in (("old", old), ("new", new)):
        assert result["changed"][0][side]["bytes"] == assets(pack)["hero.obj"]["bytes"]
    text = kiln("diff", old, new, status=1).stdout
    assert "triangles 12 -> 20" in text and "\x1b" not in text

    write("cut.kpak", new.read_bytes()[:100])
    assert json.loads(kiln("diff", old, "cut.kpak", "--json", status=1).stdout)["ok"] is False
