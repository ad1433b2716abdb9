"""Which planted networks are verified as what. With ARITHMOSCOPE_DRAWS, it prints the manual's table."""

import os
from collections import Counter

import numpy as np
import pytest

import arithmoscope

pytest.importorskip("torch", reason="run `make .venv/frameworks-ready`")
from planted_models import FORMS, NEAR_MISSES, near_miss, planted_model

DRAWS = int(os.environ.get("ARITHMOSCOPE_DRAWS", 1))
FIRST_SEED = int(os.environ.get("ARITHMOSCOPE_FIRST_SEED", 0))


def inspected(model, n):
    return arithmoscope.inspect(model, task=f"a+b mod {n}", tokens="a b", gradients=False)


def verified_layers(found):
    layers = arithmoscope.as_json(found)["layers"]
    return tuple(
        (depth, layer["causal"]["account"])
        for depth, layer in enumerate(layers, 1)
        if layer["causal"]["verified"]
    )


def generators(*labels):
    return (np.random.default_rng([FIRST_SEED + draw, *str(labels).encode()]) for draw in range(DRAWS))


@pytest.mark.parametrize("idle", [None, "before", "after"])
@pytest.mark.parametrize("form", FORMS)
def test_a_planted_form_passes_as_itself_and_as_no_other(form, idle):
    right, outcomes = ((2 if idle == "before" else 1, form),), Counter()
    for rng in generators(form, idle):
        found = inspected(*planted_model(form, rng, idle))
        outcomes[verified_layers(found) or found.finding.item().rpartition(". ")[2]] += 1
        assert found.verified == (verified_layers(found) == ((1, form),))
        assert found.finding.item().startswith("Layer 1 is not needed") == (idle == "before")
    print(f"\n{form}, idle {idle}: {dict(outcomes)}")
    assert {outcome for outcome in outcomes if isinstance(outcome, tuple)} == {right}
    assert outcomes[right] >= 0.9 * DRAWS


def test_at_most_one_near_miss_in_a_hundred_is_verified():
    verified = []
    for kind in NEAR_MISSES:
        found = [inspected(*near_miss(kind, rng)) for rng in generators(kind)]
        named = sum(each.verdict.item() in FORMS for each in found)
        print(f"\n{kind}: {dict(Counter(map(verified_layers, found)))}; {named} have a form by their fit")
        verified += [kind for each in found if verified_layers(each)]
    assert len(verified) <= 0.01 * DRAWS * len(NEAR_MISSES), verified
