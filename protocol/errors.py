"""What can go wrong between a client and a server."""


class ProtocolError(Exception):
    """The base of all errors on the wire."""


class TimeUp(ProtocolError):
    """The round is over: the server answers nothing else from now on."""


class TeamRefused(ProtocolError):
    """The server did not accept the team."""


class PeerGone(ProtocolError):
    """The other end cannot be reached, or has closed the connection."""


class ShortReply(PeerGone):
    """The connection ended in the middle of a reply."""


class Stalled(ProtocolError):
    """The server was silent for longer than the caller's patience. The connection is still open."""


class BadReply(ProtocolError):
    """The server sent something that answers no request of ours."""


class BadRequest(ProtocolError):
    """Our own mistake: the server would ignore this request, misread it or hang up."""
