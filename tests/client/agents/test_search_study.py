from dataclasses import replace
from random import Random

from client.agents.search.notes import Notes
from fowlplay import Bird, Material, Shot
from world.tuning import shipped_physics


def study_of(scene, hints, rollouts):
    study = Notes(scene, None, shipped_physics(), Random(1)).study(scene, 0, hints)
    while study.rollouts < rollouts:
        job = study.next_job(rollouts - study.rollouts)
        job.take(job.work())
    return study


def test_shots_that_are_compared_meet_the_same_luck(site):
    site.put("small pig", 30, 0)
    site.storey(30, site.storey(30, 0, "1x4", "1x8", Material.WOOD), "1x4", "1x8", Material.ICE)
    scene = site.scene([Bird.RED] * 2)
    shot = study_of(scene, [], 2).bandit.leaders(1)[0].shot
    # Only luck could set these apart.
    twins = [replace(shot, tap=0.1 + 1e-9 * it) for it in range(1, 49)]
    study = study_of(scene, twins, 48)
    assert len({study.bandit.arms[it].samples[0].points for it in twins}) == 1
    while job := study.last_job():
        job.take(job.work())
    one, other = sorted(study.bandit.arms.values(), key=lambda it: -len(it.samples))[:2]
    points, others = ([it.points for it in arm.samples] for arm in (one, other))
    assert len(set(points)) > 1
    assert points[: len(others)] == others


def test_a_last_birds_near_miss_outranks_a_wide_one_but_is_far_from_a_win(site):
    for x in (25, 50):
        site.put("small pig", x, 0)
    site.slab(35, 38, 0, 4)
    wide = Shot(1.55)
    study = study_of(site.scene([Bird.RED]), [wide], 16)
    (leader,) = study.bandit.leaders(1)
    assert [arm.samples[0].estimate.pigs for arm in (leader, study.bandit.arms[wide])] == [1, 2]
    assert study.bandit.gain(study.bandit.arms[wide]) < study.gain < 1000


def test_equal_misses_are_not_proven_one_after_another(safe_pig):
    study = study_of(replace(safe_pig.scene, birds=(Bird.RED,), bodies=safe_pig.scene.pigs), [], 48)
    while study.rollouts < 100 and (job := study.last_job()):
        job.take(job.work())
    assert study.rollouts < 100
