"""What a round came to."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field


@dataclass(frozen=True, slots=True)
class LevelResult:
    level: int
    best: int
    attempts: int
    shots: int


@dataclass(frozen=True, slots=True)
class Result:
    levels: tuple[LevelResult, ...]
    game_seconds: float
    fallback_shots: int = 0
    """Those that were fired in the agent's place, because it failed or was late."""
    errors: Mapping[str, int] = field(default_factory=dict, hash=False)
    """How often each was raised."""

    @property
    def total(self) -> int:
        return sum(level.best for level in self.levels)

    def as_json(self) -> dict[str, object]:
        levels = [asdict(level) for level in self.levels]
        scores = {"total": self.total, "levels": levels, "game_seconds": round(self.game_seconds, 1)}
        return scores | {"fallback_shots": self.fallback_shots, "errors": dict(self.errors)}


def failure_lines(fallback_shots: int, errors: Mapping[str, int]) -> list[str]:
    lines = [f"fallback shots, fired in the agent's place: {fallback_shots}"] if fallback_shots else []
    return lines + [f"{error} (x{count})" for error, count in errors.items()]
