"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from protocol.messages import MAX_MINUTES

DEFAULT_AGENT, DEFAULT_LEVELS = "search", "starter"
LOCAL_THINKING = 0.25

AgentName = Annotated[str, Option("--agent", help="search, ber, naive, FILE.py:Class or module:Class.")]
Aim = Annotated[Literal["official", "fitted"], Option(help="How naive and ber aim.")]
AsJson = Annotated[bool, Option("--json", help="Print only JSON, one object a line.")]
Cores = Annotated[int | None, Option(min=1, help="The most cores to use.  [default: all]")]
Levels = Annotated[str, Option(help="A level file, a folder of them or a bundled set.")]
Minutes = Annotated[int, Option(min=1, max=MAX_MINUTES, help="The round's length in game time.")]
Out = Annotated[Path | None, Option(help="Draw on each picture and save it in this folder.")]
Record = Annotated[Path | None, Option(help="Keep the round's pictures and decisions in this folder.")]
RecordCap = Annotated[
    int, Option("--record-mb", min=2, help="Stop recording when that folder holds so many MB.")
]
SafeShots = Annotated[bool, Option("--safe-shots", help="Let the server wait 15 s after each shot.")]
Seed = Annotated[int | None, Option(min=0, max=2**31 - 1, help="Fixes all that is left to chance.")]
Thinking = Annotated[
    float, Option(metavar="SECONDS", help="The most that search thinks for each shot; inf uses every wait.")
]
Variation = Annotated[
    float, Option(min=0, max=3, help="Scales how far the hidden physics lie from our model's.")
]
Verbose = Annotated[bool, Option("--verbose", "-v", help="Log every event.")]
