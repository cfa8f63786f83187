"""A private X server with no window manager, and the viewer on it as a user drives it."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import ImageGrab

PROGRAM = Path(os.environ.get("METABALLS", "build/metaballs")).resolve()
UNDER_WINE = "METABALLS_WINDOWS" in os.environ
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
    "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT",
}
PATIENCE = 90  # seconds; only a failure waits this long
Value = TypeVar("Value")


@contextmanager
def x_server(width: int, height: int) -> Iterator[str]:
    """Yields the display's name."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24"]
    command += ["-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def keyboard_layout(display: str, name: str) -> Iterator[None]:
    subprocess.run(["setxkbmap", "-display", display, name], check=True)
    try:
        yield
    finally:
        subprocess.run(["setxkbmap", "-display", display, "us"], check=True)


def ask_windows(*words: object) -> None:
    subprocess.run(["wine", PROGRAM.with_name("manager.exe"), *map(str, words)], check=True)


class Viewer:
    """Starts with the pointer outside the window. Close it with `quit`, or else `kill`."""

    def __init__(
        self, display: str, folder: Path, *arguments: object, env: Mapping[str, str] = VALIDATION
    ) -> None:
        self.display = display
        self.env = {**os.environ, "DISPLAY": display, **env}
        self.xdotool("mousemove", 30000, 30000)
        self.stdout, self.stderr = tempfile.TemporaryFile("w+"), tempfile.TemporaryFile("w+")
        command = [PROGRAM, *map(str, arguments)]
        self.process = subprocess.Popen(
            command, cwd=folder, env=self.env, stdout=self.stdout, stderr=self.stderr
        )
        self.id = ""

    def xdotool(self, *words: object) -> str:
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout.strip()

    def until(self, condition: Callable[[], Value]) -> Value:
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert self.process.poll() is None, f"the viewer ended: {self.printed()}"
            assert time.monotonic() < deadline, f"gave up at: {self.title()}\n{self.printed()}"
            time.sleep(0.05)
        return value

    def wait_for_first_frame(self) -> None:
        self.id = self.until(lambda: self.xdotool("search", "--onlyvisible", "--name", "metaballs"))
        self.until(lambda: self.frame_ms() > 0)

    def printed(self) -> str:
        files = (self.stdout, self.stderr)
        return "".join(os.pread(file.fileno(), 1 << 20, 0).decode() for file in files)

    def title(self) -> str:
        return self.xdotool("getwindowname", self.id)

    def frame_ms(self) -> float:
        found = re.search(r"([\d.]+) ms", self.title())
        return float(found[1]) if found else 0

    def count(self) -> int:
        return int(re.search(r"(\d+) ball", self.title())[1])

    def box(self) -> tuple[int, int, int, int]:
        """x, y, width and height."""
        words = self.xdotool("getwindowgeometry", "--shell", self.id).split()
        return tuple(int(word.split("=")[1]) for word in words[1:5])

    def pixels(self) -> np.ndarray:
        x, y, width, height = self.box()
        shot = ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display)
        return np.asarray(shot.convert("RGB")).astype(int)

    def move(self, x: int, y: int) -> None:
        self.xdotool("mousemove", "--window", self.id, x, y)

    def drag(self, button: int, start: tuple[int, int], end: tuple[int, int]) -> None:
        self.move(*start)
        self.xdotool("mousedown", button)
        self.move(*end)
        self.xdotool("mouseup", button)

    def keys(self, *names: str) -> None:
        self.xdotool("windowfocus", self.id, "key", *names)

    def resize(self, width: int, height: int) -> None:
        if UNDER_WINE:
            ask_windows("resize", width, height)
        else:
            self.xdotool("windowsize", self.id, width, height)

    def status(self, name: str) -> str:
        """What the kernel says of the process and its main thread."""
        text = Path(f"/proc/{self.process.pid}/status").read_text()
        return re.search(rf"^{name}:\s*(\w+)", text, re.MULTILINE)[1]

    def quit(self) -> list[str]:
        """Presses Escape. Returns the lines printed other than the program's own."""
        self.keys("Escape")
        assert self.process.wait(PATIENCE) == 0, self.printed()
        return [line for line in self.printed().splitlines() if not line.startswith("metaballs: ")]

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self.stdout.close()
        self.stderr.close()
