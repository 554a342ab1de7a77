"""An MQTT broker: its address, our topics on it, and a connection that keeps coming back."""

import asyncio
import contextlib
import logging
import os
import secrets
import socket
import ssl
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, unquote, urlsplit

import aiomqtt
import structlog

from world.errors import InputError

PASSWORD_VARIABLE = "FOWLPLAY_MQTT_PASSWORD"
STATUS, SCORES, EVENTS = "status", "scores", "events"
ONLINE, OFFLINE, LOST = "online", "offline", "lost"
LONGEST_NAME = 100

_FORM = "mqtt[s]://[user[:password]@]host[:port][/prefix], with any / ? # in the password as %2F %3F %23"
_PORTS = {"mqtt": 1883, "mqtts": 8883}
_LONGEST_URL = 4000
_UNREAD_MESSAGES = 500
# In seconds.
_KEEPALIVE = 15
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 10.0

_LIBRARY_LOG = logging.getLogger(f"{__name__}.aiomqtt")
# All else that it says is about a lost connection, which `Reconnector` reports, and only once.
_LIBRARY_LOG.addFilter(lambda record: "queue is full" in record.getMessage())


@dataclass(frozen=True, slots=True)
class Broker:
    host: str
    port: int
    prefix: str
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: ssl.SSLContext | None = None

    @classmethod
    def at(cls, url: str, ca_file: Path | None = None) -> Self:
        """No error repeats any part of the URL: in a mistyped one, any part may be the password."""
        broker = None
        with contextlib.suppress(ValueError):
            broker = cls._parsed(url.strip(), ca_file)
        if broker is None:
            raise InputError(f"--mqtt must be {_FORM}")
        if ca_file and not broker.tls:
            raise InputError("--mqtt-ca needs a URL that begins with mqtts://")
        return broker

    @classmethod
    def _parsed(cls, url: str, ca_file: Path | None) -> Self | None:
        parts = urlsplit(url, allow_fragments=False)
        if parts.scheme not in _PORTS or not parts.hostname or parts.port == 0 or len(url) > _LONGEST_URL:
            return None
        if "?" in url or "@" in parts.path:
            return None
        user = unquote(parts.username or "")
        password = unquote(parts.password or "") or os.environ.get(PASSWORD_VARIABLE, "")
        (user + password).encode(), parts.hostname.encode("idna")  # what the library would stumble on later
        levels = [quote(unquote(level), safe="") for level in parts.path.split("/") if level]
        tls = _tls(ca_file) if parts.scheme == "mqtts" else None
        port = parts.port or _PORTS[parts.scheme]
        return cls(parts.hostname, port, "/".join(levels) or "fowlplay", user or None, password or None, tls)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    def topic(self, name: str, leaf: str) -> str:
        return f"{self.prefix}/{quote(name, safe='', errors='replace')}/{leaf}"

    def name_and_leaf(self, topic: str) -> tuple[str, str]:
        name, _, leaf = topic.removeprefix(f"{self.prefix}/").partition("/")
        return unquote(name), leaf


def _tls(ca_file: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError:
        raise InputError(f"{ca_file}: not a certificate in PEM format") from None
    except OSError as error:
        raise InputError(f"{ca_file}: {error.strerror}") from None


class Reconnector:
    """Connects again and again, with growing pauses. Each new kind of trouble is logged once."""

    def __init__(self, broker: Broker, will: aiomqtt.Will | None = None, must_be_admitted: bool = False):
        """With `must_be_admitted`, a bad login or certificate at the start is an InputError."""
        self._broker, self._will, self._must_be_admitted = broker, will, must_be_admitted
        # With the same id, the broker drops a dead connection, and sends its will, before it takes the new.
        self._identifier = f"fowlplay{secrets.token_hex(6)}"
        self._is_last_try = asyncio.Event()
        self.trouble: str | None = "connecting"

    def try_once_more(self) -> None:
        self._is_last_try.set()

    async def keep(self, session: Callable[[aiomqtt.Client], Awaitable[None]]) -> None:
        """Runs the session on each new connection, until one returns."""
        pause, now = _FIRST_PAUSE, asyncio.get_running_loop().time
        while True:
            was_last_try, start = self._is_last_try.is_set(), now()
            try:
                async with self._client() as client:
                    self.trouble, self._must_be_admitted = None, False
                    return await session(client)
            except (aiomqtt.MqttError, OSError) as error:
                has_lasted = self.trouble is None and now() - start > _LONGEST_PAUSE
                pause = _FIRST_PAUSE if has_lasted else min(2 * pause, _LONGEST_PAUSE)
                self._note(error)
            if was_last_try:
                return None
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._is_last_try.wait(), pause)

    def _client(self) -> aiomqtt.Client:
        broker = self._broker
        return aiomqtt.Client(
            broker.host,
            broker.port,
            username=broker.user,
            password=broker.password,
            tls_context=broker.tls,
            identifier=self._identifier,
            will=self._will,
            logger=_LIBRARY_LOG,
            keepalive=_KEEPALIVE,
            max_queued_incoming_messages=_UNREAD_MESSAGES,
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        )

    def _note(self, error: Exception) -> None:
        trouble = str(error) if self.trouble else "the connection was lost"
        is_untrusted = isinstance(error.__context__, ssl.SSLCertVerificationError)
        if is_untrusted:
            trouble += "; --mqtt-ca names the authority to trust"
        if self._must_be_admitted and (is_untrusted or isinstance(error, aiomqtt.MqttCodeError)):
            raise InputError(f"the broker at {self._broker}: {trouble}") from None
        if trouble != self.trouble:
            with contextlib.suppress(OSError):
                structlog.get_logger().warning(
                    "no MQTT broker; still trying", broker=str(self._broker), reason=trouble
                )
        self.trouble = trouble


def new_loop() -> asyncio.AbstractEventLoop:
    """aiomqtt needs a selector loop, which is not the default on Windows."""
    loop = asyncio.SelectorEventLoop()
    loop.set_default_executor(_Unawaited())
    loop.set_exception_handler(_unless_connection_lost)
    return loop


def _unless_connection_lost(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A lost connection leaves aiomqtt with an error that nobody awaits, and writes to a closed socket."""
    error = context.get("exception")
    if not isinstance(error, aiomqtt.MqttError | OSError):
        loop.default_exception_handler(context)


def run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, None]) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.run(work)


class _Unawaited(ThreadPoolExecutor):
    """aiomqtt connects in the executor, whose usual threads would keep the program from ending."""

    def submit(self, job: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()

        def work() -> None:
            try:
                future.set_result(job(*arguments, **options))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        return future
