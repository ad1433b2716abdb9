import jax
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arithmoscope.measures.purity import TERMS, median_purity, spectrum


def wave(n, f, term, phase=0.3):
    a, b = np.mgrid[:n, :n]
    return np.cos(2 * np.pi * f * {"a": a, "b": b, "a+b": a + b, "a-b": a - b}[term] / n + phase)


def layer(*neurons):
    return np.stack(neurons, axis=-1).astype(np.float32)


@pytest.mark.parametrize("term", TERMS)
@pytest.mark.parametrize(("n", "f", "key"), [(59, 17, 17), (59, 42, 17), (12, 4, 4)])
def test_a_sinusoid_is_pure_at_its_frequency_whatever_its_mean(n, f, key, term):
    measured = spectrum(layer(100 + wave(n, f, term)))
    assert measured.key_frequency[0] == key
    assert measured.purity[0] == pytest.approx(1, abs=1e-4)
    assert measured.power[TERMS.index(term), key, 0] == pytest.approx(0.5, abs=1e-4)


def test_purity_is_the_key_frequencys_share():
    measured = spectrum(layer(wave(13, 2, "a") + wave(13, 2, "b") + wave(13, 2, "a+b") + wave(13, 5, "a")))
    assert (measured.key_frequency[0], measured.purity[0]) == (2, pytest.approx(0.75))


def test_noise_and_mixed_frequencies_are_impure():
    noise = np.random.default_rng(0).normal(size=(31, 31))
    assert spectrum(layer(noise, wave(31, 2, "a") * wave(31, 5, "b"))).purity.max() < 0.05


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(2, 16), st.integers(0, 1000))
def test_power_is_that_of_the_full_dft(n, seed):
    pre = np.random.default_rng(seed).normal(size=(n, n, 1))
    full = abs(np.fft.fft2(pre[..., 0]) / n**2) ** 2
    measured = spectrum(pre)
    for f in range(1, n // 2 + 1):
        cells = {
            (s * f * i % n, s * f * j % n) for s in (1, -1) for i, j in [(1, 0), (0, 1), (1, 1), (1, -1)]
        }
        assert measured.power[:, f].sum() == pytest.approx(sum(full[cell] for cell in cells))
    assert measured.variance[0] == pytest.approx(pre.var())


def test_faint_constant_and_silent_neurons_are_dead_and_left_out_of_the_median():
    pure, mixed = wave(11, 3, "a"), wave(11, 3, "a") + wave(11, 4, "b")
    measured = spectrum(layer(pure, mixed, 1e-3 * mixed, np.full((11, 11), 0.7), mixed - 5))
    assert measured.live.tolist() == [True, True, False, False, False]
    assert median_purity(measured) == pytest.approx(0.75)


def test_a_constant_layer_has_no_live_neurons_and_no_purity():
    measured = spectrum(np.full((7, 7, 3), 0.1, np.float32))
    assert not measured.live.any()
    assert median_purity(measured) == 0


def test_compiled_jax_agrees_with_numpy():
    pre = np.random.default_rng(0).normal(size=(8, 8, 6)).astype(np.float32) * np.float32([1, 1, 1, 1, 1, 0])
    assert jax.jit(lambda x: median_purity(spectrum(x)))(pre) == pytest.approx(
        median_purity(spectrum(pre)), 1e-5
    )
