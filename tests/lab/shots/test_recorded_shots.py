import json
import math

import pytest

from arena.level_files import load_levels
from client.agents.ber import BerAgent
from client.agents.naive import NaiveAgent
from lab.practice.qualify import qualify
from lab.shots.recorded import read_shots
from lab.shots.seen import see_shots
from lab.train.recorded import Trained, train_on_recorded
from lab.workers import Mapper
from learner.ber.ensemble import MODELS, Ensemble
from protocol.messages import Drag
from tests.support import game_file, item
from world.errors import InputError
from world.tuning import shipped_physics

TABLE = """before,x,y,dx,dy,tap_ms,points
levels/1.png,193,328,-603,267,0,10290
levels/2.png,193,328,-177,636,950,
"""


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", ";") + ";;;;\n\n",
        TABLE.replace(",", "\t"),
        TABLE.replace(",", ", ").replace("/", "\\").replace("before", "Before").replace("950", "950.0"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "shots.csv").write_bytes(text.encode())
    assert [(it.picture, it.drag, it.points) for it in read_shots(tmp_path / "shots.csv")] == [
        (tmp_path / "levels/1.png", Drag(193, 328, -603, 267, 0), 10290),
        (tmp_path / "levels/2.png", Drag(193, 328, -177, 636, 950), None),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "column 'before'"),
        (TABLE.replace("dy", "dx").encode(), "column 'dx'"),
        (TABLE.replace("-177", "left").encode(), "row 2: dx is 'left'"),
        (TABLE.replace("10290", "10,290").encode(), "row 1 has more cells"),
        (TABLE.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_table_names_the_cause(tmp_path, content, cause):
    (tmp_path / "shots.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_shots(tmp_path / "shots.csv")


async def test_recordings_are_never_overwritten_and_read_up_to_a_cut(tmp_path, lone_pig):
    for _ in range(2):
        await qualify(NaiveAgent(1), [lone_pig], 1, seed=1, record=tmp_path)
    first, second = (read_shots(tmp_path / f"round{number}.jsonl") for number in (1, 2))
    assert read_shots(tmp_path) == first + second
    assert len({shot.picture for shot in first + second if shot.picture.exists()}) == len(first + second) > 2

    text = (tmp_path / "round1.jsonl").read_text()
    (tmp_path / "round1.jsonl").write_text(text[: text.rindex('"event": "shot"')])
    assert read_shots(tmp_path / "round1.jsonl") == first[:-1]

    (tmp_path / "round1.jsonl").write_text(text.replace('"version": 1', '"version": 2'))
    with pytest.raises(InputError, match="newer"):
        read_shots(tmp_path)


async def test_a_renamed_recording_keeps_its_pictures(tmp_path, lone_pig, safe_pig):
    await qualify(NaiveAgent(1), [lone_pig], 1, seed=1, record=tmp_path)
    (tmp_path / "round1.jsonl").rename(tmp_path / "final.jsonl")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    await qualify(NaiveAgent(1), [safe_pig], 1, seed=1, record=tmp_path)
    assert read_shots(tmp_path / "round2.jsonl")
    assert {path: path.read_bytes() for path in before} == before


def test_a_row_is_known_again_by_what_it_says_and_a_repeat_is_a_second_shot(tmp_path):
    header, row, _ = TABLE.splitlines()
    (tmp_path / "a.csv").write_text(f"{header}\n{row}\n{row}")
    (tmp_path / "b.csv").write_text(f"note,{header}\nnew column,{row}")
    first, repeat = read_shots(tmp_path / "a.csv")
    assert read_shots(tmp_path / "b.csv")[0].id == first.id != repeat.id
    assert "5e3b069ee6f2ec31" in first.former_ids  # weights from before 0.2 know it by this


def taught_by(recorded):
    shots = [seen for seen in see_shots(recorded, Mapper(1)) if seen]
    return train_on_recorded(Trained(Ensemble(), shipped_physics()), shots, Mapper(1)).ensemble


async def test_a_recording_teaches_what_the_agent_learnt_as_it_played(tmp_path):
    agent = BerAgent(Ensemble())
    await qualify(agent, load_levels()[6:], 2, seed=1, record=tmp_path)
    taught = taught_by([shot for shot in read_shots(tmp_path) if shot.id])
    assert taught.shots > 4
    for model in MODELS:
        assert taught.regressors[model].moment == pytest.approx(
            agent.ensemble.regressors[model].moment, abs=20
        )


def test_a_level_file_stands_for_the_screen_before_its_first_shot(tmp_path):
    (tmp_path / "level.json").write_text(json.dumps(game_file([item("PIG_KING", 70, -3)])))
    # The game puts this sling's pivot at (179.8, 337.5).
    rows = "level.json,180,337,-100,100,0,5000\nlevel.json,300,336,-100,100,0,0\n"
    (tmp_path / "shots.csv").write_text(f"before,x,y,dx,dy,tap_ms,points\n{rows}")
    recorded = read_shots(tmp_path / "shots.csv")
    fired, missed = see_shots(recorded, Mapper(1))
    assert (math.degrees(fired.shot.angle), missed) == (pytest.approx(45, abs=0.5), None)
    assert taught_by(recorded).given_ids == {recorded[0].id}
