"""The painter in a real Chromium, driven by real input events."""

import base64
import contextlib
import io
import json
import os
import shutil
import time
from urllib.parse import quote

import numpy as np
from PIL import Image
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from harness import PATIENCE, Watch

ALT, CTRL, META, SHIFT = 1, 2, 4, 8
BUTTONS = {"none": 0, "left": 1, "right": 2, "middle": 4}
SURFACE, VOLUME, MESH = 3, 4, 5
MARKUP = "<img src=x onerror=alert(1)>"
NEUTRAL, DRY = [255, 128, 0, 128], [255, 128, 255, 128]

FLAGS = ["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
         "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def native_contents(daemon):
    """The hash of each surface's blades, as `sward watch` has them."""
    return Watch(daemon, "a").finish()[1]


class Browser:
    """One Chromium, with a profile and so a memory of its own."""

    def __init__(self, *flags, size=(900, 460)):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        for flag in FLAGS + list(flags) + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.driver.set_script_timeout(PATIENCE)
        self.devtools("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=1,
                      mobile=False)
        self.pointer = (0, 0)

    def devtools(self, method, **parameters):
        return self.driver.execute_cdp_cmd(method, parameters)

    def run(self, expression):
        """Evaluates JavaScript in the page, and awaits it."""
        reply = self.devtools("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in reply, reply["exceptionDetails"]
        return reply["result"].get("value")

    def module(self, name, expression):
        return self.run(f"import('/painter/{name}.js').then((it) => {expression})")

    def ask(self, *question):
        return self.module("engine", f"it.ask(...{json.dumps(question)})")

    def contents(self):
        return {each["name"]: self.ask("content", each["id"]) for each in self.ask("names", SURFACE)}

    def choices(self):
        return self.module("choices", "it.choices")

    def choose(self, **changes):
        self.module("choices", f"it.choose({json.dumps(changes)})")

    def drawn(self):
        return self.module("view", "it.drawn")

    def bytes_loaded(self):
        """Of the page and its files, as they came."""
        return self.run("""performance.getEntries().filter((it) => it.encodedBodySize && !it.name.includes('/v1/'))
            .reduce((sum, it) => sum + it.encodedBodySize, 0)""")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline, f"it never happened; the page logged {self.complaints()}"
            time.sleep(0.04)
        return found

    def visit(self, url, **remembered):
        """As one who chose these on their last visit."""
        script = f"localStorage.setItem('sward-painter', {json.dumps(json.dumps(remembered))})" if remembered else ""
        added = self.devtools("Page.addScriptToEvaluateOnNewDocument", source=script)
        self.driver.get(url)
        self.devtools("Page.removeScriptToEvaluateOnNewDocument", **added)

    def open(self, url, level="a", **remembered):
        self.visit(f"{url}/?level={quote(level)}", **remembered)
        self.connect()
        self.settle()
        return self

    def leave(self):
        self.driver.get("about:blank")

    def connect(self):
        """Waits for it, through any change of address."""
        def is_connected():
            with contextlib.suppress(WebDriverException):
                return self.text("#connection") == "Connected"
        self.until(is_connected)

    def settle(self):
        """Until all is saved, received and drawn."""
        def is_settled():
            idle, state = self.drawn()["idle"], self.ask("state")
            return idle and state["synced"] and state["unsaved"] == 0 and self.drawn()["idle"]
        self.until(is_settled)

    def complaints(self):
        """Script errors and breaches of the page's policy, since it was last asked."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["source"] != "network" and (entry["level"] == "SEVERE" or "GL_INVALID" in entry["message"] or
                                                     "WebGL: INVALID" in entry["message"])]

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.run(f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => it.textContent).join('|')")

    def shows(self, selector):
        return self.run(f"[...document.querySelectorAll({json.dumps(selector)})].some((it) => it.checkVisibility())")

    def click(self, selector):
        self.until(lambda: self.shows(selector))
        self.find(selector).click()

    def pick(self, choice, value):
        self.click(f"label:has([name='{choice}'][value='{value}'])")

    def type(self, selector, text):
        """Replaces what a field holds, and leaves it."""
        self.until(lambda: self.shows(selector))
        self.find(selector).send_keys(f"\ue009a\ue000{text}\t")

    def middle(self, selector):
        return self.until(lambda: self.run(f"""[...document.querySelectorAll({json.dumps(selector)})]
            .map((it) => it.getBoundingClientRect()).map((it) => [it.x + it.width / 2, it.y + it.height / 2])[0]"""))

    def spot(self, right=0, down=0):
        """In the part of the view that the brush's panel leaves free."""
        x, y = self.middle("#view")
        return x + 152 + right, y + 40 + down

    def mouse(self, kind, at, button="none", **more):
        self.pointer = at
        buttons = 0 if kind == "Released" else BUTTONS[button]
        self.devtools("Input.dispatchMouseEvent", type=f"mouse{kind}", x=at[0], y=at[1], button=button,
                      buttons=buttons, clickCount=int(kind in ("Pressed", "Released")), **more)

    def drag(self, start, *path, button="left", release=True, **more):
        self.mouse("Moved", start, **more)
        self.mouse("Pressed", start, button, **more)
        for at in path:
            self.mouse("Moved", at, button, **more)
        if release:
            self.mouse("Released", self.pointer, button, **more)

    def drop(self, paths, selector=None):
        """Files or folders, as from the desktop, on an element or else on the view."""
        if selector:
            self.run(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'nearest'}})")
        x, y = self.middle(selector) if selector else self.spot()
        for kind in "dragEnter", "dragOver", "drop":
            self.devtools("Input.dispatchDragEvent", type=kind, x=x, y=y,
                          data=dict(items=[], files=list(map(str, paths)), dragOperationsMask=1))

    def drag_handle(self, sort, *steps):
        self.settle()
        x, y = self.middle(f"#tags .{sort}")
        self.drag((x, y), *[(x + right, y + down) for right, down in steps])
        self.settle()

    def wheel(self, notches, modifiers=0):
        self.mouse("Wheel", self.spot(), deltaX=0, deltaY=-100 * notches, modifiers=modifiers)

    def key(self, key, *kinds, modifiers=0):
        code = f"Key{key.upper()}" if len(key) == 1 and key.isalpha() else key
        for kind in kinds or ("keyDown", "keyUp"):
            self.devtools("Input.dispatchKeyEvent", type=kind, key=key, code=code, modifiers=modifiers,
                          windowsVirtualKeyCode=27 if key == "Escape" else 0)

    def ground(self, at):
        """The world's X and Z under a place of the page."""
        self.mouse("Moved", at)
        return self.ask("under")["at"][::2]

    def screenshot(self):
        return base64.b64decode(self.devtools("Page.captureScreenshot")["data"])

    def colour(self, at):
        """The mean of what the screen shows around a place."""
        x, y = map(int, at)
        with Image.open(io.BytesIO(self.screenshot())) as picture:
            return np.array(picture)[y - 4:y + 4, x - 10:x + 10, :3].mean(axis=(0, 1))

    def painted(self, daemon, at):
        """The daemon's control texel under a place of the page, once all is saved."""
        x, z = self.ground(at)
        self.settle()
        return list(daemon.exported_map()[int(z * 4), int(x * 4)])
