import numpy as np
import pytest

from arithmoscope.measures.information import corrected_u, theils_u


def test_u_is_the_share_of_a_labels_entropy_that_a_unit_gives():
    label = np.arange(4).repeat(100)
    units = np.column_stack([label, label // 2, np.arange(400) % 2, np.ones(400)]).astype(float)
    assert theils_u(units, label) == pytest.approx([1, 0.5, 0, 0])
    assert not theils_u(units, np.zeros(400, int)).any()


def test_noise_prefers_many_classes_until_the_bias_is_removed():
    rng = np.random.default_rng(0)
    noise, labels = rng.normal(size=(390, 200)), np.arange(390) % np.array([[2], [49]])
    assert (theils_u(noise, labels).argmax(axis=0) == 1).all()
    corrected = corrected_u(noise, labels, 20, rng)
    assert abs(corrected.mean(axis=1)).max() < 0.003
    assert abs(corrected).max() < 0.05
    assert corrected_u(labels[:1].T + 0.01 * noise[:, :1], labels[0], 20, rng) > 0.95
