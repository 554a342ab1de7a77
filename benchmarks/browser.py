"""Drives the machine's own Chrome, Chromium or Edge, through its DevTools socket."""

import base64
import contextlib
import itertools
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from websockets.sync.client import connect

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-extensions --remote-debugging-port=0"
)
_PATIENCE = 60


def find_browser():
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def eventually(condition):
    """Its first true value."""
    deadline = time.monotonic() + _PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"nothing came of {condition}")
        time.sleep(0.02)
    return value


@contextlib.contextmanager
def open_tab(program):
    flags = _FLAGS.split() + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [program, *flags, f"--user-data-dir={profile}", "--no-startup-window"]
        browser = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            note = Path(profile, "DevToolsActivePort")
            eventually(lambda: note.exists() and len(note.read_text("utf-8").split()) == 2)
            port, path = note.read_text("utf-8").split()
            with connect(
                f"ws://127.0.0.1:{port}{path}", max_size=None, proxy=None, close_timeout=0
            ) as socket:
                yield Tab(socket)
        finally:
            for process in [*browser.children(recursive=True), browser]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            browser.wait()


class Tab:
    def __init__(self, socket):
        self._socket, self._ids, self._session = socket, itertools.count(1), {}
        self.requests, self.errors = [], []
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Runtime", "Network", "Log"):
            self._call(f"{domain}.enable")

    def _call(self, method, **params):
        call = next(self._ids)
        self._socket.send(json.dumps({"id": call, "method": method, "params": params} | self._session))
        while True:
            match json.loads(self._socket.recv(_PATIENCE)):
                case {"id": answered} as answer if answered == call:
                    return answer.get("result", {})
                case {"method": "Network.requestWillBeSent", "params": {"request": {"url": url}}}:
                    self.requests += [url] * (not url.startswith("data:"))
                case {"method": "Runtime.exceptionThrown", "params": error}:
                    self.errors.append(error)
                case {"method": "Log.entryAdded", "params": {"entry": {"level": "error"} as error}}:
                    self.errors.append(error)

    def open(self, url, width=1280, height=800):
        self.resize(width, height)
        self.value("window.isOld = true")
        self._call("Page.navigate", url=url)
        self.wait_for("!window.isOld && document.readyState == 'complete'")

    def resize(self, width, height):
        self._call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def value(self, script):
        answer = self._call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        return answer.get("result", {}).get("value")

    def wait_for(self, script):
        return eventually(lambda: self.value(script))

    def text(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)}).innerText")

    def count(self, selector):
        return self.value(f"document.querySelectorAll({json.dumps(selector)}).length")

    def press(self, key, shift=False):
        for kind in ("keyDown", "keyUp"):
            self._call("Input.dispatchKeyEvent", type=kind, key=key, modifiers=8 * shift)

    def screenshot(self):
        return base64.b64decode(self._call("Page.captureScreenshot")["data"])
