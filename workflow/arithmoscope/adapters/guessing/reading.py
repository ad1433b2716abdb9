"""The one step that turns an adapter into a Model.

All its guesses end here, as choices with their reasons.
"""

from functools import partial

from arithmoscope.adapters.adapter import Adapter
from arithmoscope.adapters.answers import describe_classes, settle_task
from arithmoscope.adapters.guessing.inputs import SOLVED, Attempt, Trials
from arithmoscope.adapters.guessing.sites import find_sites
from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.token_formats import TokenFormat
from arithmoscope.option_names import option
from arithmoscope.recordings.choices import Choice
from arithmoscope.recordings.model import EMBEDDINGS, LOGITS, Model
from arithmoscope.tasks.task import Task


def read_model(adapter: Adapter, options: ReadingOptions, task: Task | str | None) -> Model:
    """Settle a model's tokens, position, classes, task and sites, wherever the options do not."""
    attempt = Trials(adapter, options, task).only_best()
    order = attempt.inputs.order
    settled = settle_task(task, order, attempt.logits)
    program = adapter.trace(attempt.inputs, attempt.position)
    position = attempt.position if options.position is None else options.position
    sites = find_sites(program, order, adapter.name, position, is_given=options.position is not None)
    choices = (*_input_choices(adapter, options, attempt), *settled.choices, *sites.choices)
    warnings = [*settled.warnings]
    has_spare_tokens = adapter.takes_tokens and (adapter.vocabulary or 0) > order
    if has_spare_tokens and not options.tokens and not attempt.score:
        warnings.append(
            f"The tokens [{attempt.inputs.tokens}] are a guess, under which the model does not solve the "
            f"task. If a pair is written another way, say how with {option('tokens')}."
        )
    cosines = None
    if EMBEDDINGS[0] in sites.places:
        of_a, of_b, logits = (sites.places[site] for site in (*EMBEDDINGS, LOGITS))
        cosines = partial(program.gradient_cosines, of_a, of_b, logits, attempt.classes)
    return Model(
        settled.task,
        program,
        sites.places,
        attempt.classes,
        adapter.name,
        sites.origins,
        choices,
        tuple(warnings),
        settled.source,
        weight_norm=adapter.weight_norm,
        gradient_cosines=cosines,
    )


def _input_choices(adapter: Adapter, options: ReadingOptions, attempt: Attempt) -> list[Choice]:
    choices = []
    tokens = attempt.inputs.tokens
    if isinstance(tokens, TokenFormat) and adapter.takes_tokens:
        why = "since they fit the model's tables"
        if options.tokens:
            why = "as given"
        elif attempt.score:
            why = f"since the model {'solves the task' if attempt.score >= SOLVED else 'does best'} on them"
        choices.append(Choice(f"A pair is the tokens [{tokens}], {why}.", "tokens", str(tokens)))
    if options.position is None and not attempt.is_last:
        reason = f"Position {attempt.position} is read, since the model answers best there."
        choices.append(Choice(reason, "position", attempt.position))
    return [*choices, describe_classes(attempt.classes, attempt.outputs.shape[-1])]
