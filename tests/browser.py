"""Headless Chromium, driven through its DevTools protocol on loopback."""

import asyncio
import os
import shutil
import signal
from contextlib import asynccontextmanager
from itertools import count

import aiohttp
import pytest

_FLAGS = (
    "--headless",
    "--no-sandbox",  # It cannot start its sandbox as root, and opens only the tests' own files.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-port=0",
)


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers, self.session = socket, count(1), {}
        self.events = []

    async def call(self, method, **params):
        number = next(self._numbers)
        await self._socket.send_json({"id": number, "method": method, "params": params, **self.session})
        while (message := await self._socket.receive_json(timeout=120)).get("id") != number:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    async def open(self, path, *, width, scheme):
        self.events.clear()
        screen = {"width": width, "height": 850, "deviceScaleFactor": 1, "mobile": False}
        await self.call("Emulation.setDeviceMetricsOverride", **screen)
        await self.call(
            "Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}]
        )
        await self.call("Page.navigate", url=path.as_uri())
        while all(event["method"] != "Page.loadEventFired" for event in self.events):
            self.events.append(await self._socket.receive_json(timeout=120))

    async def value(self, script):
        answer = await self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    async def click(self, selector):
        """With the mouse, so that whatever covers the element gets the click instead."""
        x, y = await self.value(f"""{{
            const element = document.querySelector({selector!r});
            element.scrollIntoView({{block: "center", inline: "center"}});
            const box = element.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2];
        }}""")
        for kind in ("mousePressed", "mouseReleased"):
            await self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    @property
    def requested(self):
        sent = (event for event in self.events if event["method"] == "Network.requestWillBeSent")
        return [event["params"]["request"]["url"] for event in sent]


@asynccontextmanager
async def chromium(profile):
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    process = await asyncio.create_subprocess_exec(
        program, *_FLAGS, f"--user-data-dir={profile}", stderr=asyncio.subprocess.PIPE, start_new_session=True
    )
    try:
        while b"ws://" not in (line := await process.stderr.readline()):
            assert line, "Chromium did not start."
        address = line.decode().split()[-1]
        async with aiohttp.ClientSession() as session, session.ws_connect(address, max_msg_size=0) as socket:
            tab = Tab(socket)
            target = await tab.call("Target.createTarget", url="about:blank")
            tab.session = await tab.call("Target.attachToTarget", flatten=True, **target)
            await tab.call("Page.enable")
            await tab.call("Network.enable")
            yield tab
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
