"""What a round came to."""

from dataclasses import asdict, dataclass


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

    @property
    def total(self) -> int:
        return sum(level.best for level in self.levels)

    def as_json(self) -> dict[str, object]:
        levels = [asdict(level) for level in self.levels]
        return {"total": self.total, "levels": levels, "game_seconds": round(self.game_seconds, 1)}
