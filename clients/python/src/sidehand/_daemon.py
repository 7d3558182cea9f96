"""A daemon that belongs to this process."""

from __future__ import annotations

import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import Future, TimeoutError
from pathlib import Path

START_SECONDS = 60
STOP_SECONDS = 15


class Daemon:
    """Has a port, a token and a socket of its own, so it leaves the user's usual daemon alone."""

    def __init__(self, command: Sequence[str], flags: Sequence[str]) -> None:
        program = shutil.which(command[0])
        if program is None:
            raise OSError(f"There is no program {command[0]!r} on the PATH. Install Sidehand, or give `command`.")
        self.token = secrets.token_hex(32)
        self._folder = Path(tempfile.mkdtemp(prefix="sidehand-"))
        log = self._folder / "daemon.log"
        socket = self._folder.name if sys.platform == "win32" else str(self._folder / "daemon.sock")
        with log.open("wb") as errors:
            # The daemon ends when its input closes, so it cannot outlive even a process that is killed.
            self._process = subprocess.Popen(
                [program, *command[1:], "serve", "--port", "0", "--socket", socket, "--until-input-ends", *flags],
                env={**os.environ, "SIDEHAND_TOKEN": self.token},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        url = self._announced_url()
        if url is None:
            said = log.read_text(encoding="utf-8", errors="replace").strip()
            self.stop()
            raise OSError(f"The daemon did not start. {said}")
        self.url = url

    def stop(self) -> None:
        if self._process.stdin:
            self._process.stdin.close()
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _announced_url(self) -> str | None:
        found: Future[str | None] = Future()

        def read() -> None:
            for line in self._process.stdout or []:
                if not found.done() and (url := re.search(rb"http://[\d.:]+", line)):
                    found.set_result(url[0].decode())
            if not found.done():
                found.set_result(None)

        threading.Thread(target=read, daemon=True).start()
        try:
            return found.result(START_SECONDS)
        except TimeoutError:
            return None
