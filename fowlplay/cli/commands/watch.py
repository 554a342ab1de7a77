"""The command `watch`."""

import contextlib
import signal
from typing import Annotated

from typer import Option

from client.defaults import LOOPBACK
from fowlplay.cli.options import MQTT_URL, ListenHost, ListenPort, MqttCa


def watch(
    mqtt: Annotated[str, Option(metavar="URL", help=f"The broker: {MQTT_URL}")],
    mqtt_ca: MqttCa = None,
    host: ListenHost = LOOPBACK,
    port: ListenPort = 8004,
) -> None:
    """Show the agents that publish to a broker, live in a browser."""
    from client.events.broker import Broker, new_loop, run_on
    from fowlplay.cli import terminal
    from lab.report import live

    broker = Broker.at(mqtt, mqtt_ca)
    terminal.configure_log(verbose=False)

    def announce(bound_port: int) -> None:
        address = f"[{host}]" if ":" in host else host
        print(f"Watching {broker.prefix}/ on {broker} at http://{address}:{bound_port}/", flush=True)

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a container's first process has no default
    with contextlib.suppress(KeyboardInterrupt):
        run_on(new_loop(), live.watch(broker, host, port, announce))
