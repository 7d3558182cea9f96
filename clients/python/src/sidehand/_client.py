from __future__ import annotations

import json
import os
from collections.abc import Sequence
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import quote, urlsplit

from typing_extensions import Self

from ._daemon import Daemon
from ._tools import Tools

# The daemon ends every call within ten minutes, unless it waits for a person. This is for one that has frozen.
LONGEST_CALL_SECONDS = 3600


class SidehandError(Exception):
    """A call that was not `ok`. If `status` is `refused`, nothing was sent to the page."""

    def __init__(self, result: dict[str, Any]) -> None:
        error = result["error"]
        super().__init__(f"{error['message']} {error['hint']}")
        self.result = result
        self.status: str = result["status"]
        self.code: str = error["code"]


def _unanswered(status: str, message: str, hint: str) -> SidehandError:
    return SidehandError({"status": status, "error": {"code": "daemon_unavailable", "message": message, "hint": hint}})


class Sidehand(Tools):
    """The tools of a daemon. Each returns its result, or raises `SidehandError`."""

    def __init__(self, url: str, token: str | None = None, *, session: str | None = None) -> None:
        """Uses the daemon of `sidehand serve --port N`. The token's default is SIDEHAND_TOKEN."""
        self._address = urlsplit(url)
        if self._address.scheme != "http" or not self._address.hostname:
            raise ValueError(f"{url!r} is not an address such as http://127.0.0.1:7420.")
        self._token = token or os.environ.get("SIDEHAND_TOKEN", "")
        self._session = session
        self._daemon: Daemon | None = None

    @classmethod
    def start(cls, *flags: str, command: Sequence[str] = ("sidehand",)) -> Self:
        """Starts a daemon with these flags of `sidehand serve`. It ends at `close`, or with this process."""
        daemon = Daemon(command, flags)
        client = cls(daemon.url, daemon.token)
        client._daemon = daemon
        return client

    def call(self, tool: str, /, **arguments: object) -> dict[str, Any]:
        """Any tool by its name, such as a flow that was given as `--flow`. A path may be a `Path`."""
        body = json.dumps({"session": self._session, **arguments}, default=os.fspath)
        # Not urllib, which would send the token to any proxy that the environment names.
        with closing(HTTPConnection(self._address.netloc, timeout=LONGEST_CALL_SECONDS)) as connection:
            try:
                connection.connect()
            except OSError as error:
                raise _unanswered("refused", f"No daemon answers: {error}.", "Start sidehand serve.") from error
            try:
                connection.request("POST", f"/v1/tools/{quote(tool)}", body, {"Authorization": f"Bearer {self._token}"})
                result: dict[str, Any] = json.load(connection.getresponse())
            except (OSError, HTTPException, ValueError) as error:
                hint = "The call may have run, so look before you try again."
                raise _unanswered("failed", f"The daemon did not answer: {error}.", hint) from error
        if result["status"] != "ok":
            raise SidehandError(result)
        return result

    def close(self) -> None:
        """Ends the daemon, if this client started it."""
        if self._daemon:
            self._daemon.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
