"""The steps that checkpoints' names give."""

import re
from collections import Counter
from collections.abc import Sequence

IRRELEVANT = re.compile(r"^\.|optim|sched|scaler|rng_state|training_args", re.IGNORECASE)
_NUMBER = r"\d+(?:(?:\.\d+)?(?:e\+?\d|[km](?![a-z])))?"
_GROUPED = (
    rf"\d+(?:[_,]\d{{3}}(?!\d))+|{_NUMBER}"  # 10_000, which only a word beside it tells from two numbers
)
_NO_STEP = re.compile(r"\d+\.\d+(?![\dekm])(?:e-\d+)?|\d+(?:\.\d+)?e-\d+")  # a loss or a learning rate


def steps_in_names(names: Sequence[str]) -> list[int | None]:
    """The step in each name, or None.

    It is the number beside `step`, or else beside `epoch`, or else the one whole number that varies.
    """
    plain = [_NO_STEP.sub("", name.lower()) for name in names]
    # `epoch_50_113` holds two numbers. Digits are in groups only if a round number or a comma shows it.
    number = _GROUPED if any(re.search(r"\d(_000|,\d{3})(?!\d)", name) for name in plain) else _NUMBER
    for word in (r"(?:steps?|iter(?:ation)?s?)", "epochs?"):
        for pattern in (
            rf"(?<![a-z\d]){word}[=_ -]?({number})",
            rf"({number})[_ -]?{word}",
            rf"{word}[=_ -]?({number})",
        ):
            matches = [re.search(pattern, name) for name in plain]
            if any(matches):
                return [_whole(match[1]) if match else None for match in matches]
    shapes = [re.sub(_NUMBER, "#", name) for name in plain]
    commonest = next((shape for shape, _ in Counter(shapes).most_common() if "#" in shape), None)
    rows = {
        at: [*map(_whole, re.findall(_NUMBER, plain[at]))]
        for at, shape in enumerate(shapes)
        if shape == commonest
    }
    columns = [*zip(*rows.values(), strict=True)]
    varying = {column for column in columns if len({*column}) > 1} or {*columns[-1:]}
    steps = dict(zip(rows, *varying, strict=True)) if len(varying) == 1 else {}
    return [steps.get(at) for at in range(len(names))]


def _whole(text: str) -> int:
    return round(float(re.sub("[_,]", "", text).replace("k", "e3").replace("m", "e6")))
