import numpy as np
import pytest

from learner.ber import basis
from learner.ber.regression import Precisions, Regressor, fit_precisions

TRUE = Precisions(prior=8000**-2, noise=3000**-2)


def observations(seed, count):
    chance = np.random.default_rng(seed)
    rows = basis.basis(chance.uniform(0, 1, (count, 3)) * (1500, 15000, 1))
    weights = chance.normal(0, TRUE.prior**-0.5, basis.SIZE)
    return rows, rows @ weights + chance.normal(0, TRUE.noise**-0.5, count)


def trained(rows, rewards):
    regressor = Regressor.blank(basis.SIZE)
    for row, reward in zip(rows, rewards, strict=True):
        regressor.update(row, reward)
    return regressor


def test_the_online_update_equals_the_batch_posterior_and_the_thesis_recursion():
    rows, rewards = observations(1, 200)
    alpha, beta = TRUE
    covariance = np.linalg.inv(beta * rows.T @ rows + alpha * np.eye(150))
    mean = beta * covariance @ rows.T @ rewards

    online = Regressor.blank(150)
    step_mean, step_precision = np.zeros(150), alpha * np.eye(150)
    for row, reward in zip(rows, rewards, strict=True):
        online.update(row, reward)
        pulled = beta * row * reward + step_precision @ step_mean
        step_precision = step_precision + beta * np.outer(row, row)
        step_mean = np.linalg.solve(step_precision, pulled)
        np.testing.assert_allclose(online.mean(TRUE), step_mean, atol=1e-5)

    np.testing.assert_allclose(online.mean(TRUE), mean, atol=1e-5)
    np.testing.assert_allclose(online.covariance(TRUE), covariance, atol=1e-3)
    np.testing.assert_allclose(online.variance(rows, TRUE), 1 / beta + np.diag(rows @ covariance @ rows.T))


def test_the_same_shot_ten_thousand_times_keeps_the_posterior_sound():
    row = basis.basis((300, 2000, 0.4))[0]
    regressor = trained([row] * 10_000, [7000.0] * 10_000)
    assert row @ regressor.mean(TRUE) == pytest.approx(7000, rel=1e-3)
    assert np.linalg.eigvalsh(regressor.covariance(TRUE)).min() > 0


def test_the_precisions_that_made_the_data_are_found():
    fitted = fit_precisions([trained(*observations(seed, 400)) for seed in range(6)], Precisions(1, 1))
    assert fitted.prior**-0.5 == pytest.approx(8000, rel=0.15)
    assert fitted.noise**-0.5 == pytest.approx(3000, rel=0.05)


def test_no_data_leaves_the_precisions_alone():
    assert fit_precisions([Regressor.blank(150)], TRUE) == TRUE


def test_the_basis_sums_to_one_even_far_from_its_grid():
    rows = basis.basis([(125, 1000, 0.1), (1e6, 1e300, 1), (0, 0, 0)])
    assert rows.shape == (3, 150)
    np.testing.assert_allclose(rows.sum(axis=1), 1)
