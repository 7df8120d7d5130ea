"""peers.py NAME FOLDER: a peer's library, found in FOLDER, behind the same orders as dure.ts."""

import asyncio
import json
import os
import sys
import time
from pathlib import Path

DEADLINE_MS = 30_000


class Termverify:
    def __init__(self):
        from termverify import adapter, cooperation, terminal, transcript

        self.api, self.terminal, self.codec = adapter, terminal, transcript
        self.ports = lambda: cooperation.CooperationConstraintPorts({"root": os.getcwd()})

    async def start(self, command):
        api = self.api
        self.app = self.terminal.TerminalAdapter(
            command,
            binding=self.terminal.ConptyBinding(),
            abort_deadline_ms=DEADLINE_MS,
            constraint_ports=self.ports(),
        )
        config = api.RunConfiguration(
            seed=0,
            clock=api.ClockConfiguration(initial_ms=0),
            locale="C",
            timezone="UTC",
            terminal=api.TerminalConfiguration(columns=80, rows=24, capabilities=()),
            filesystem=api.FilesystemConfiguration(root_id="root"),
            network=api.NetworkConfiguration.deny(),
        )
        result = self.app.start("bench", config)
        assert isinstance(result, api.Started), result

    async def step(self, text):
        result = self.app.dispatch(self.api.TextInput(self.api.ManualTime(0), text))
        assert isinstance(result, self.api.EpochCompleted), result

    async def stop(self):
        self.app.stop(self.api.Stop(self.api.ManualTime(0)))

    async def read(self, file):
        self.transcript = self.codec.parse_transcript(Path(file).read_bytes())

    async def write(self, file):
        Path(file).write_bytes(self.codec.serialize_transcript(self.transcript))


class TuiTest:
    """It knows no markers, so it waits for each as text."""

    def __init__(self):
        import tui_test

        self.api = tui_test

    async def start(self, command):
        self.app = self.api.TuiTest.ephemeral()
        self.epoch = 0
        await self.app.run(*command, cols=80, rows=24)
        await self.marker()

    async def step(self, text):
        await self.app.type(text)
        await self.marker()

    async def stop(self):
        await self.app.close()

    async def shell(self, name):
        self.app = self.api.TuiTest.ephemeral()
        await self.app.open(shell=name, cols=80, rows=24)

    async def exec(self, command):
        await self.app.submit(command)
        await self.app.wait_command(timeout=DEADLINE_MS)
        assert await self.app.get_output(), "The command gave no output"

    async def marker(self):
        await self.app.get_by_text(f"ready:{self.epoch}>>").wait(timeout=DEADLINE_MS)
        self.epoch += 1


async def serve(peer):
    for line in sys.stdin:
        order, *args = json.loads(line)
        began = time.perf_counter()
        await getattr(peer, order)(*args)
        print((time.perf_counter() - began) * 1000, flush=True)


sys.path.insert(0, sys.argv[2])
asyncio.run(serve({"termverify": Termverify, "tui-test": TuiTest}[sys.argv[1]]()))
