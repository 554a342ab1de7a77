"""A listener that logs each event as one line."""

import structlog

from client.events import Event, Failed, name_of
from client.events.encoding import summary


def log_event(seconds: float, event: Event) -> None:
    log = structlog.get_logger().bind(seconds=round(seconds, 1), **summary(event))
    if isinstance(event, Failed):
        (log.error if event.is_alarm else log.warning)(name_of(event))
    else:
        log.info(name_of(event))
