"""Fuzzes the parsers that we wrote. It needs `pip install atheris`.

python -m benchmarks.fuzz CORPUS_FOLDER -max_total_time=600

Any exception but a parser's own refusal is a finding.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["arena", "client", "lab", "protocol", "world"]):
    from arena import level_files
    from arena.framing import kind_of
    from client.round.journal import check_journals
    from lab.levels.importing import import_level
    from lab.shots.recorded import read_shots
    from protocol import replies, requests
    from protocol.errors import ProtocolError
    from world.errors import InputError
    from world.tuning import SHIPPED, load_physics

FOLDER = Path(tempfile.mkdtemp())


def request(data):
    size = requests.request_size(data)
    if len(data) >= size:
        requests.encode_request(requests.decode_request(data[:size]))


def reply(data):
    if len(data) > 2:
        asked, levels, data = kind_of(data[:1]), data[1] % 21 + 1, data[2:]
        with contextlib.suppress(ProtocolError):
            replies.decode_reply(asked, data[: replies.reply_size(asked, data, levels)], levels)


def from_file(name, reader):
    path = FOLDER / name
    path.parent.mkdir(parents=True, exist_ok=True)

    def parse(data):
        path.write_bytes(data)
        with contextlib.suppress(InputError):
            reader(path)

    return parse


PARSERS_AND_SEEDS = [
    (request, b"\x21\x01\x1f" + bytes(24)),
    (reply, b"\x0b\x08\0\0\0\1\0\0\0\1abc"),
    (
        from_file("level.json", level_files.load_levels),
        level_files.load_levels()[0].model_dump_json().encode(),
    ),
    (
        from_file("level.xml", import_level),
        b'<Level><Birds><Bird type="BirdRed"/></Birds><Slingshot x="-8" y="-2.5"><GameObjects>'
        b'<Pig type="BasicSmall" x="1" y="-3.2" rotation="0"/><TNT type="" x="3" y="-3"/>'
        b'<Block type="Triangle" material="ice" x="0" y="-3" rotation="90"/>'
        b'<Platform type="Platform" x="5" y="0" scaleX="2" scaleY="1"/></GameObjects></Level>',
    ),
    (from_file("shots.csv", read_shots), b"before,x,y,dx,dy,tap_ms,points,after\na.png,1,2,-3,4,0,5,b.png\n"),
    (
        from_file("round.jsonl", read_shots),
        b'{"event": "recording", "version": 1}\n{"event": "saw", "picture": "a.png"}\n'
        b'{"event": "considered", "options": [{"kind": "pig", "features": [1, 2, 3], "chosen": true}]}\n'
        b'{"event": "shot", "x": 1, "y": 2, "dx": 3, "dy": 4, "tap_ms": 0}\n'
        b'{"event": "scored", "id": "a", "points": 1}\n',
    ),
    (from_file("physics.json", load_physics), SHIPPED["own"].read_bytes()[:200].rpartition(b",")[0] + b"}}"),
    (
        from_file("unfinished/0123456789ab/round.json", lambda path: check_journals(FOLDER)),
        b'{"version": 1, "match": [1, 30, 2], "start": 1.5, "scores": [0, 1]}',
    ),
]


def parse(data):
    """The first byte picks the parser."""
    if data:
        PARSERS_AND_SEEDS[data[0] % len(PARSERS_AND_SEEDS)][0](data[1:])


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    for number, (_, seed) in enumerate(PARSERS_AND_SEEDS):
        (corpus / f"seed{number}").write_bytes(bytes([number]) + seed)
    atheris.Setup([*sys.argv, f"-artifact_prefix={corpus}/", "-timeout=10"], parse)
    atheris.Fuzz()
