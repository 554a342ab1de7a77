"""Serves the page, and feeds it from a broker."""

import contextlib
import ipaddress
import socket
from collections.abc import Callable

import aiomqtt
from tornado import httpserver, netutil, web

from client.events.broker import Broker, Reconnector
from lab.report.dashboard import Dashboard
from lab.report.page import live_page
from lab.report.timeline import page_json
from world.errors import InputError

_LARGEST_REQUEST = 10_000


async def watch(broker: Broker, host: str, port: int, on_ready: Callable[[int], None]) -> None:
    """Runs until it is cancelled. `on_ready` is given the port."""
    dashboard, reconnector, page = Dashboard(), Reconnector(broker, must_be_admitted=True), live_page()
    own_names = {"localhost", host.lower(), socket.gethostname().lower()}

    class Handler(web.RequestHandler):
        def get(self, path: str) -> None:
            self.set_header("X-Content-Type-Options", "nosniff")
            self.set_header("Cache-Control", "no-cache")
            self.set_header("Content-Type", "application/json" if path else "text/html; charset=utf-8")
            # Another site can point its own name at this machine, but cannot pass for an address.
            if self.request.host_name not in own_names and not _is_address(self.request.host_name):
                self._refuse(403, "Open this page by its address, or as localhost.")
            elif not path:
                self.write(page)
            elif path == "round":
                view = dashboard.view(self.get_argument("agent", None, strip=False))
                self.write(page_json(view | {"trouble": reconnector.trouble}))
            elif part := dashboard.parts.get(path.removeprefix("part/")):
                self.write(part)
            else:
                self._refuse(404, "Not here, or no longer kept.")

        def _refuse(self, status: int, reason: str) -> None:
            self.set_status(status)
            self.set_header("Content-Type", "text/plain")
            self.write(reason)

    async def listen(client: aiomqtt.Client) -> None:
        dashboard.mark_all_lost()
        await client.subscribe(f"{broker.prefix}/+/+", qos=1)
        async for message in client.messages:
            dashboard.take(*broker.name_and_leaf(message.topic.value), message.payload)

    try:
        sockets = netutil.bind_sockets(port, host or "127.0.0.1")
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot listen on {host}:{port}: {error}") from error
    application = web.Application([("/(.*)", Handler)], log_function=lambda _: None)
    server = httpserver.HTTPServer(application, max_body_size=_LARGEST_REQUEST)
    server.add_sockets(sockets)
    try:
        on_ready(sockets[0].getsockname()[1])
        await reconnector.keep(listen)
    finally:
        server.stop()
        await server.close_all_connections()


def _is_address(name: str) -> bool:
    with contextlib.suppress(ValueError):
        return bool(ipaddress.ip_address(name.strip("[]")))
    return False
