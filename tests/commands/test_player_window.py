"""Drives the real window on an X server of its own."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from pictures import GAME_HEAD_ON, assert_color, lit, md5_anim, md5_square
from programs import BIN, cook, run, write, write_image

pytestmark = pytest.mark.skipif(
    not ((BIN / "kiln-play").exists() and shutil.which("Xvfb") and shutil.which("xdotool")),
    reason="needs the player, Xvfb and xdotool",
)


@contextmanager
def running(*command, **options):
    process = subprocess.Popen(list(map(str, command)), **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@pytest.fixture
def display(monkeypatch):
    read_end, write_end = os.pipe()
    server = ("Xvfb", "-displayfd", write_end, "-screen", "0", "320x240x24", "-nolisten", "tcp", "-noreset")
    with running(*server, pass_fds=[write_end], stderr=subprocess.DEVNULL):
        os.close(write_end)
        with os.fdopen(read_end) as pipe:
            number = pipe.readline().strip()
        assert number, "Xvfb did not start"
        monkeypatch.setenv("DISPLAY", f":{number}")
        yield f":{number}"


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True, timeout=60).stdout.strip()


def eventually(look):
    deadline = time.monotonic() + 60
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def sliding_square():
    write_image("red.png", [[(200, 0, 0)] * 4] * 4)
    write_image("azure.png", [[(0, 100, 200)] * 4] * 4)
    write("square.md5mesh", md5_square("red"))
    write("slide.md5anim", md5_anim([0], [[(0, 0)], [(0.1, 0)], [(0.2, 0)], [(0, 0)]]))
    write("square.def", "model square { mesh square.md5mesh\n anim slide slide.md5anim { frame 2 sound step }\n"
                        "anim wait slide.md5anim }\nskin skins/cold { model square.md5mesh\n red azure }")
    return cook("square.def", "--format", "rgba8")


def test_keys_mouse_and_resizing(display):
    options = (*GAME_HEAD_ON, "--size", "100x100", "--background", "000040", "--time", 0)
    command = (BIN / "kiln-play", sliding_square(), "square.def", *options)
    with open("events.txt", "w") as events, running(*command, stdout=events) as player:
        window = eventually(lambda: xdotool("search", "--name", "square.def"))
        xdotool("windowmove", window, 0, 0, "mousemove", 50, 50, "windowfocus", window)

        def screen():
            return np.array(ImageGrab.grab(xdisplay=display).convert("RGB")).astype(int)

        def red_pixels():
            return int((screen()[:, :, 0] > 50).sum())

        def press(key, title):
            xdotool("key", key)
            eventually(lambda: title in xdotool("getwindowname", window))

        eventually(lambda: abs(red_pixels() - 80 * 80) < 200)
        assert_color(screen()[50, 50], lit((200, 0, 0)))
        press("period", "slide at 0.100 s")
        eventually(lambda: Path("events.txt").read_text() == "event: slide frame 1: sound step\n")
        press("comma", "slide at 0.000 s")
        xdotool("key", "space")
        eventually(lambda: Path("events.txt").read_text().count("sound step") >= 3)
        press("space", "paused")
        press("Down", "wait at 0.000 s")
        press("g", "cpu skinning")
        press("s", "skin skins/cold")
        eventually(lambda: red_pixels() == 0)
        xdotool("key", "s")

        xdotool("windowsize", window, 200, 200)
        eventually(lambda: abs(red_pixels() - 160 * 160) < 400)
        xdotool("click", "--repeat", 5, "--delay", 1, 5)
        eventually(lambda: abs(red_pixels() - (160 / 1.15**5) ** 2) < 400)
        xdotool("mousemove", 0, 50, "mousedown", 1, "mousemove", 190, 50, "mouseup", 1)
        eventually(lambda: red_pixels() == 0)  # its back
        press("Left", "4x4 rgba8")
        eventually(lambda: red_pixels() == 200 * 200)
        xdotool("key", "Escape")
        assert player.wait(timeout=60) == 0


def test_an_old_driver_gives_one_line_that_points_to_screenshots(display, monkeypatch):
    monkeypatch.setenv("MESA_GL_VERSION_OVERRIDE", "2.1")
    lines = run("kiln-play", sliding_square(), status=1).stderr.splitlines()
    assert len(lines) == 1 and "OpenGL 3.3" in lines[0] and "--screenshot" in lines[0]
