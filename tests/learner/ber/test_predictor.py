from fowlplay import Bird, Predictor, plain_shot
from learner.ber.correction import Correction


def test_each_real_shot_moves_the_estimate_and_lessens_its_doubt(lone_pig):
    predictor, shot = (
        Predictor(correction=Correction()),
        (lone_pig.scene, Bird.RED, plain_shot(lone_pig.scene)),
    )
    before = predictor.estimate(*shot, rollouts=2)
    for _ in range(20):
        predictor.learn(*shot, points=9000, rollouts=2)
    after = predictor.estimate(*shot, rollouts=2)
    assert 5100 < before.points < 5300 < 8000 < after.points < 9000
    assert after.doubt < before.doubt / 2 < after.spread
