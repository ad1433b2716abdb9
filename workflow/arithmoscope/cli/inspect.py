"""The commands that point the instruments at a user's models, and at their checkpoints."""

import io
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from arithmoscope.modular.settings.analysis import ClusterSettings

if TYPE_CHECKING:
    import xarray as xr

JsonOnly = Annotated[bool, Option("--json", help="Print one JSON object instead.")]
Out = Annotated[Path | None, Option(help="A folder for the dataset, figures and a page.")]
Task = Annotated[
    str | None,
    Option(
        help="A formula (a*b, a-b mod 97), a group (S5, D59) or a .npy or .csv table. By default, what our "
        "checkpoint was trained on or the logits clearly follow, or else a+b."
    ),
]
Train = Annotated[
    Path | None, Option(help="A file with the training pairs: a mask, row numbers or rows (a, b).")
]
Logits = Annotated[str | None, Option(help="The array that holds the logits, or another file that does.")]
Modulus = Annotated[int | None, Option(min=2, help="The number of elements: the n of the task.")]
Layout = Annotated[
    str | None, Option(help="The axes in order, from a, b, pair, position, layer and neuron: pair,neuron.")
]
Position = Annotated[
    int | None, Option(help="The token position to read. By default, the one where the model answers.")
]
Layers = Annotated[
    str, Option(help="The arrays that hold pre-activations, with commas between. * matches anything.")
]
FirstClass = Annotated[
    int | None, Option(min=0, help="The class of element 0, if special tokens come first.")
]
Tokens = Annotated[
    str | None, Option(help="For weights: how a pair is written, such as 'a b =' or '0 a+2 b+2 1'.")
]
Activation = Annotated[
    str | None, Option(help="relu, gelu, gelu_new, silu, tanh or square, where no config says which.")
]
Weights = Annotated[str | None, Option(help="The state dict to run, in a file that has several.")]
Config = Annotated[Path | None, Option(help="For weights: a JSON file of their TransformerLens config.")]
Causal = Annotated[bool, Option(help="For weights: whether to test the verdict by intervention.")]
Gradients = Annotated[
    bool, Option(help="For weights: whether to measure gradient symmetricity, which is slow.")
]
Smallest = Annotated[int, Option(min=1, help="The fewest live neurons in a cluster.")]
LiveThreshold = Annotated[
    float, Option(help="A live neuron's spread is over this share of its layer's largest.")
]


def inspect(
    file: Annotated[
        Path,
        Argument(
            help="Weights: ours, Zhong et al.'s, or a state dict in Nanda's or TransformerLens's naming. Or "
            "pre-activations and logits over all pairs (a, b), as .npy, .npz, .safetensors, .pt or .nc."
        ),
    ],
    json_only: JsonOnly = False,
    out: Out = None,
    task: Task = None,
    train: Train = None,
    logits: Logits = None,
    modulus: Modulus = None,
    layout: Layout = None,
    position: Position = None,
    layers: Layers = "",
    first_class: FirstClass = None,
    tokens: Tokens = None,
    activation: Activation = None,
    weights: Weights = None,
    config: Config = None,
    gradients: Gradients = True,
    causal: Causal = True,
    smallest: Smallest = ClusterSettings.smallest,
    live_threshold: LiveThreshold = ClusterSettings.live_threshold,
) -> None:
    """How does a network compute its task: by a disc, a torus or a Clock? No code is run from the file."""
    options = _options(locals())
    from arithmoscope.inspection import api

    _show(api.inspect(file, **options), json_only, out)


def track(
    checkpoints: Annotated[
        list[Path],
        Argument(
            help="A folder of checkpoints with their steps in their names, several such files, or a run "
            "file that holds many."
        ),
    ],
    json_only: JsonOnly = False,
    out: Out = None,
    task: Task = None,
    train: Train = None,
    logits: Logits = None,
    modulus: Modulus = None,
    layout: Layout = None,
    position: Position = None,
    layers: Layers = "",
    first_class: FirstClass = None,
    tokens: Tokens = None,
    activation: Activation = None,
    weights: Weights = None,
    config: Config = None,
    gradients: Gradients = False,
    smallest: Smallest = ClusterSettings.smallest,
    live_threshold: LiveThreshold = ClusterSettings.live_threshold,
) -> None:
    """When did a run memorise, form its circuit and generalise? Each checkpoint is read as by `inspect`."""
    options = _options(locals())
    from arithmoscope.inspection.tracking import api

    _show(api.track(checkpoints, **options), json_only, out)


def compare(
    sources: Annotated[
        list[str],
        Argument(
            help="Two or more of: a model's file; a folder or a quoted pattern of the files of seeds; "
            "a folder of one run's checkpoints; or what --out wrote. NAME=SOURCE names one."
        ),
    ],
    json_only: JsonOnly = False,
    out: Out = None,
    task: Task = None,
    tokens: Tokens = None,
    smallest: Smallest = ClusterSettings.smallest,
) -> None:
    """Do these networks use the same algorithm? Each is read as by `inspect`."""
    from arithmoscope.inspection.comparison import api, members

    _show(
        api.compare(members.named_paths(sources), task=task, tokens=tokens, smallest=smallest), json_only, out
    )


def numbers(
    model: Annotated[str, Argument(help="A causal language model: its name on Hugging Face, or its folder.")],
    json_only: JsonOnly = False,
    out: Out = None,
    task: Annotated[str, Option(help="a+b, a-b, weekdays or months.")] = "a+b",
    prompt: Annotated[
        str | None,
        Option(help="A template with {a} and {b}, in which \\n is a new line. The default has two examples."),
    ] = None,
    range: Annotated[
        str | None, Option(help="The lowest and the highest operand. For numbers it is 10-49.")
    ] = None,
) -> None:
    """How does a pretrained language model hold numbers, and how does it add them?"""
    from arithmoscope.inspection.numbers import api

    _show(api.numbers(model, task=task, prompt=prompt, range=range), json_only, out)


def _options(given: dict[str, Any]) -> dict[str, Any]:
    """A command's arguments, as the options that the function of the same name takes."""
    options = {
        name: value
        for name, value in given.items()
        if name not in ("file", "checkpoints", "json_only", "out")
    }
    return options | {"layers": [name.strip() for name in given["layers"].split(",") if name.strip()]}


def _show(result: "xr.Dataset", json_only: bool, out: Path | None) -> None:
    from arithmoscope.inspection.presentation import as_json, summary, write_page

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has ² and ±
    print(json.dumps(as_json(result), allow_nan=False) if json_only else summary(result), flush=True)
    if out is not None:
        print(f"\nWrote {write_page(result, out)}.", file=sys.stderr)
