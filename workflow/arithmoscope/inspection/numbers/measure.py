"""Both halves of `numbers` on one language model, as one dataset."""

import xarray as xr

from arithmoscope.adapters.language.language_model import LanguageModel
from arithmoscope.adapters.language.loading import Loaded
from arithmoscope.adapters.language.numerals import write_numbers, write_questions
from arithmoscope.adapters.language.prompt_grid import grid_model
from arithmoscope.adapters.language.recording import answer, last_streams
from arithmoscope.inspection.numbers.adding import Gathered, how_it_adds
from arithmoscope.inspection.numbers.holding import how_numbers_are_held
from arithmoscope.inspection.numbers.patching import patch_answers, remove_form
from arithmoscope.measures.periods import NUMBERS
from arithmoscope.progress_bar import progress_bar
from arithmoscope.store.labelled import labelled
from arithmoscope.tasks.questions import Questions

CAN_ADD = 0.5  # the least share of whole answers that must be right, for the second half
TOKENS_A_PROMPT, TOKENS_TO_HOLD = 5, 600  # roughly, for the time that is left


def measure_language_model(loaded: Loaded, questions: Questions) -> xr.Dataset:
    model = LanguageModel(loaded)
    numerals = write_numbers(model, questions.before_a_number, NUMBERS)
    written = write_questions(model, questions)
    to_patch = 2 * questions.residues.order**2
    before_patching = TOKENS_TO_HOLD + TOKENS_A_PROMPT * len(questions.prompts)
    with progress_bar(before_patching + to_patch * model.depth) as show:
        show(0, "holding numbers")
        streams = [last_streams(variant, numerals) for variant in (model, model.untrained())]
        result = how_numbers_are_held(streams[0], streams[1], numerals)
        gathered, done = Gathered(questions, written.given_answers), TOKENS_TO_HOLD
        for answered in answer(model, written):
            gathered.add(*answered)
            done += TOKENS_A_PROMPT * len(answered.prompts)
            show(done, "answering")
        accuracy = gathered.is_right.mean()
        if accuracy >= CAN_ADD:
            adding = how_it_adds(gathered)
            runnable = grid_model(model, questions, written, gathered.held_out, gathered.widths)
            patched = patch_answers(
                runnable, gathered, lambda block: show(done + to_patch * block, "patching")
            )
            result = xr.merge([result, adding.dataset, patched, remove_form(runnable, gathered, adding)])
    warnings = []
    if accuracy >= CAN_ADD and not model.has_neurons:
        warnings.append("No one module gives the neurons of a block, so their forms are not measured.")
    return result.assign(
        accuracy=labelled("", accuracy, "share of the prompts whose whole answer is right"),
        prompts=labelled("", len(questions.prompts), "prompts that were asked"),
        order=labelled("", questions.residues.order, "the modulus of the remainders that are followed"),
    ).assign_attrs(
        source=model.name,
        task=questions.name,
        prompt=questions.template,
        range=f"{questions.operands[:, 0].min()}-{questions.operands[:, 0].max()}",
        precision=f"{str(model.network.dtype).removeprefix('torch.')} on {model.network.device.type}",
        warnings="\n".join(warnings),
    )
