"""A sweep's result in sentences, which its page opens on."""

from collections import Counter

import xarray as xr

from arithmoscope.instruments.curves import LEARNED

SUCCESSES = {  # by outcome: the variable of its step, its verb, and the pairs that it is judged on
    "generalised": ("steps_to_generalise", "generalised", "its test pairs, which it never trained on"),
    "solved": ("steps_to_solve", "solved the task", "all pairs"),
}


def sweep_finding(outcome: xr.Dataset) -> str:
    counts = Counter(outcome.outcome.values.ravel().tolist())
    if "steps_to_generalise" not in outcome:
        return _of_painters(outcome, counts["trained"])
    success = "solved" if counts["solved"] and not counts["generalised"] else "generalised"
    variable, verb, pairs = SUCCESSES[success]
    total = outcome.outcome.size
    said = f"{counts[success]:,} of {total:,} {'network' if total == 1 else 'networks'} {verb}"
    if others := [f"{count:,} {word}" for word, count in counts.items() if word != success]:
        said += f" ({', '.join(others)})"
    steps = outcome[variable].median("seed", skipna=False)
    extremes = _extremes(steps, "{:,.0f} steps")
    if len(extremes) == 1:
        said += f". Where every seed did, the median was {extremes[0]}"
    elif extremes:
        said += f". Where every seed did, the median ran from {extremes[0]} to {extremes[1]}"
    meaning = f"A network has {verb} once it gets {LEARNED:.0%} right on {pairs}."
    if counts["memorised"]:
        meaning += " It has memorised if it does so only on its training pairs."
    return f"{said}. {meaning}"


def _of_painters(outcome: xr.Dataset, trained: int) -> str:
    said = f"{trained:,} of {outcome.outcome.size:,} painters trained without diverging."
    extremes = _extremes(outcome.final_test_accuracy.mean("seed"), "{:.1%}")
    if len(extremes) == 2:
        return f"The mean test accuracy ran from {extremes[0]} to {extremes[1]}. {said}"
    return f"The mean test accuracy was {extremes[0]}. {said}" if extremes else said


def _extremes(values: xr.DataArray, form: str) -> list[str]:
    """Give the lowest and the highest cell, each with its settings, or only one value if they are equal."""
    if not values.count():
        return []
    if values.min() == values.max() and (values.count() > 1 or not values.dims):
        return [form.format(float(values.min()))]
    ends = (values.isel(values.argmin(...)), values.isel(values.argmax(...)))
    described = (
        f"{form.format(float(end))} ({', '.join(f'{name} {end[name].item()}' for name in values.dims)})"
        for end in ends
    )
    return [*dict.fromkeys(described)]
