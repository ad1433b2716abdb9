"""Recording a model that is known only by running it: settling its tokens, its order and its task."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from jaxtyping import Float

from arithmoscope.adapters.answers import describe_classes, numeral_classes, settle_task
from arithmoscope.adapters.live.token_formats import OTHERS, USUAL, TokenFormat, parse_tokens
from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.errors import NotFinite, UserError
from arithmoscope.recordings.limits import limit_exceeded
from arithmoscope.recordings.recording import Layer, Recording, Table
from arithmoscope.tasks.recognition import agreement, recognise
from arithmoscope.tasks.task import Task, task_of_order

SOLVED = 0.95
CLEAR_LEAD = 0.05  # in agreement with the task, by which one way of writing the tokens must beat another


class Inputs(NamedTuple):
    """All pairs of this order, written in a format or by a user's function of a and b."""

    order: int
    tokens: TokenFormat | Callable[..., Any]


class Response(NamedTuple):
    """What an adapter found. The readout and the cosines are over the classes that were asked for."""

    pre: tuple[Layer, ...]
    post: tuple[Layer, ...]
    origins: tuple[str, ...]
    readout: Float[np.ndarray, "neuron classes"] | None
    embeddings: tuple[Table, Table] | None
    gradient_cosines: Float[np.ndarray, "a b classes"] | None


class LiveModel(Protocol):
    """A model that can be run on every pair, whatever its framework."""

    name: str
    vocabulary: int | None  # the rows of its table of token embeddings, if that can be seen
    takes_tokens: bool  # rather than a and b apart, or one-hot

    def outputs(self, inputs: Inputs) -> Float[np.ndarray, "a b classes"]:
        """Run the model on every pair. It raises whatever the model does."""

    def respond(self, inputs: Inputs, classes: np.ndarray, gradients: bool) -> Response:
        """Run the model on every pair, and give its layers, its readout and its embeddings."""


def record_live(
    model: LiveModel, reading: ReadingOptions, task: Task | str | None, gradients: bool
) -> Recording:
    """Record a model, once its tokens, its classes and its task are settled."""
    inputs, outputs = _settle_inputs(model, task, reading)
    classes = _classes(inputs, outputs, reading)
    logits = outputs[..., classes]
    response = model.respond(inputs, classes, gradients)
    if why := limit_exceeded(inputs.order, [layer.shape[-1] for layer in response.pre]):
        raise UserError(f"{model.name} {why} Choose fewer layers with `layers`.")
    settled_task, task_source, warnings = settle_task(task, inputs.order, logits)
    notes = []
    settled: dict[str, Any] = {"first_class": int(classes[0])}
    has_format = isinstance(inputs.tokens, TokenFormat) and model.takes_tokens
    if has_format:
        notes.append(f"A pair is the tokens [{inputs.tokens}].")
        settled["tokens"] = str(inputs.tokens)
    notes += describe_classes(classes, outputs.shape[-1])
    has_spare_tokens = (model.vocabulary or 0) > inputs.order
    if has_format and has_spare_tokens and not reading.tokens and settled_task.accuracy(logits) < SOLVED:
        warnings.append(
            f"The tokens [{inputs.tokens}] are a guess, under which the model does not solve the task. If a "
            "pair is written another way, say how with --tokens."
        )
    return Recording(
        settled_task,
        logits=logits,
        **response._asdict(),
        task_source=task_source,
        notes=tuple(notes),
        settled=settled,
        warnings=tuple(warnings),
    )


def operand_rows(lookups: Float[np.ndarray, "a b width"] | Any) -> str:
    """Whether a row of the embeddings depends on `a` alone, on `b` alone, or "" on neither or both."""
    varies_with_a = (lookups != lookups[:1]).any()
    varies_with_b = (lookups != lookups[:, :1]).any()
    if varies_with_a == varies_with_b:
        return ""
    return "a" if varies_with_a else "b"


def constant_readout(jacobians: Float[np.ndarray, "pair neuron classes"]) -> np.ndarray | None:
    """The readout matrix, if the logits are linear in the last layer. A final layer norm prevents that."""
    spread = abs(jacobians - jacobians[0]).max()
    tolerance = 1e-3 * abs(jacobians).max()
    return jacobians[0] if spread <= tolerance and tolerance > 0 else None


def _classes(inputs: Inputs, outputs: np.ndarray, reading: ReadingOptions) -> np.ndarray:
    shift = inputs.tokens.offset("a") if isinstance(inputs.tokens, TokenFormat) else 0
    return numeral_classes(outputs, shift + np.arange(inputs.order), reading.first_class)


def _settle_inputs(
    model: LiveModel, task: Task | str | None, reading: ReadingOptions
) -> tuple[Inputs, np.ndarray]:
    """How the model's pairs are written, and its outputs on them.

    It is the one way under which the model solves a task or, failing that, uses its whole vocabulary.
    """
    modulus = reading.modulus
    tokens = reading.tokens
    if callable(tokens) and not modulus:
        raise UserError("A function for `tokens` needs the task's order, as in task='a+b mod 59'.")
    failures: list[str] = []

    def try_formats(texts: Iterable[Any]) -> tuple[dict[Inputs, np.ndarray], dict[Inputs, float]]:
        ran = dict(_responses(model, _candidates(model, modulus, texts, failures), failures))
        scores = {
            inputs: _score(outputs[..., _classes(inputs, outputs, reading)], task)
            for inputs, outputs in ran.items()
        }
        return ran, scores

    usual_formats = USUAL if model.takes_tokens else USUAL[:1]
    ran, scores = try_formats([tokens] if tokens else usual_formats)
    usual_score = max(scores.values(), default=0)
    if not tokens and model.takes_tokens and usual_score < SOLVED:
        others_ran, other_scores = try_formats(OTHERS)
        ran |= others_ran
        scores |= {
            inputs: score for inputs, score in other_scores.items() if score > usual_score + CLEAR_LEAD
        }
    if not scores:
        tried = (
            f" With {failures[0][:300].rstrip('.')}."
            if failures
            else f" It knows only {model.vocabulary} tokens."
        )
        raise UserError(
            f"{model.name} does not run on these pairs.{tried} Check the task, and say how a pair is written "
            "with --tokens. In Python, `tokens` may be any function from a and b to the model's input."
        )
    best = [inputs for inputs, score in scores.items() if score > max(scores.values()) - CLEAR_LEAD]
    exact_fits = [inputs for inputs in best if getattr(inputs.tokens, "vocabulary", None) == model.vocabulary]
    best = exact_fits or best
    if any(not np.array_equal(ran[other], ran[best[0]]) for other in best):
        choices = " or ".join(f"--tokens '{inputs.tokens.text}' (modulus {inputs.order})" for inputs in best)  # type: ignore[union-attr]
        raise UserError(
            f"{model.name} can be read in more than one way, and its answers do not settle which. Give "
            f"{choices}."
        )
    return best[0], ran[best[0]]


def _responses(
    model: LiveModel, candidates: Iterable[Inputs], failures: list[str]
) -> Iterator[tuple[Inputs, np.ndarray]]:
    """Each candidate on which the model runs, with its outputs. Why the others fail goes to `failures`."""
    for inputs in candidates:
        if why := limit_exceeded(inputs.order, []):
            raise UserError(f"{model.name} {why} If it has fewer elements, give the task with its modulus.")
        try:
            outputs = model.outputs(inputs)
            if (classes := outputs.shape[-1]) < inputs.order:
                raise ValueError(f"it has {classes} classes, and the task has {inputs.order} elements")
        except UserError:
            raise
        except Exception as error:  # a model fails in its own way on tokens that it was not built for
            failures.append(
                f"[{getattr(inputs.tokens, 'text', 'your tokens')}], {type(error).__name__}: {error}"
            )
            continue
        if np.isnan(outputs).any():
            raise NotFinite(
                f"The outputs of {model.name} hold NaN. A network that diverged cannot be measured."
            )
        yield inputs, outputs


def _candidates(
    model: LiveModel, modulus: int | None, texts: Iterable[Any], failures: list[str]
) -> Iterator[Inputs]:
    """Each of these ways of writing pairs that fits in the model's vocabulary."""
    for text in texts:
        if callable(text):
            yield Inputs(modulus or 0, text)
        elif order := modulus or _largest_order(model, text, failures):
            written = parse_tokens(text, order)
            if written.vocabulary <= (model.vocabulary or np.inf):
                yield Inputs(order, written)


def _largest_order(model: LiveModel, text: str, failures: list[str]) -> int | None:
    """The most elements that fit in the model's vocabulary and among its classes."""
    parse_tokens(text, 2)
    try:
        classes = model.outputs(Inputs(2, parse_tokens(text, 2))).shape[-1]
    except UserError:
        raise
    except Exception as error:
        failures.append(f"[{text}], {type(error).__name__}: {error}")
        return None
    vocabulary = model.vocabulary or classes
    fixed_tokens = [
        offset
        for operand, offset in parse_tokens(text, classes).positions
        if not operand and str(offset) in text.split()
    ]
    for n in range(classes, 1, -1):
        written = parse_tokens(text, n)
        overlaps_numerals = any(0 <= token - written.offset("a") < n for token in fixed_tokens)
        if written.vocabulary <= vocabulary and not overlaps_numerals:
            return n
    return None


def _score(logits: np.ndarray, task: Task | str | None) -> float:
    answers = logits.argmax(axis=-1)
    known = recognise(answers) if task is None else task_of_order(task, len(logits))
    return agreement(answers, known.table) if known else 0.0
