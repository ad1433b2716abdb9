"""Questions and numbers as a tokenizer writes them."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Int

from arithmoscope.adapters.language.language_model import LanguageModel
from arithmoscope.adapters.language.shared_prefixes import shared_length
from arithmoscope.errors import UserError
from arithmoscope.tasks.questions import Questions


class Written(NamedTuple):
    """Each prompt's tokens, followed by those of its answer.

    Attributes:
        answer_lengths: How many of the tokens are the answer's.
        deciding: Which of those settles the remainder: a number's last, or a name's first.
    """

    sequences: list[list[int]]
    answer_lengths: Int[np.ndarray, " prompt"]
    deciding: Int[np.ndarray, " prompt"]

    def up_to_deciding(self, prompt: int) -> list[int]:
        """Give the tokens that the model has seen when it predicts the deciding one."""
        sequence = self.sequences[prompt]
        return sequence[: len(sequence) - self.answer_lengths[prompt] + self.deciding[prompt]]

    def deciding_token(self, prompt: int) -> int:
        return self.sequences[prompt][len(self.up_to_deciding(prompt))]

    @property
    def given_answers(self) -> Int[np.ndarray, " prompt"]:
        """Number the parts of the answers that come before their deciding tokens, such as a tens digit."""
        numbers: dict[tuple[int, ...], int] = {}
        given = (
            tuple(s[-length:][:at])
            for s, length, at in zip(self.sequences, self.answer_lengths, self.deciding, strict=True)
        )
        return np.array([numbers.setdefault(tokens, len(numbers)) for tokens in given])


def encode(model: LanguageModel, texts: list[str]) -> list[list[int]]:
    """Tokenise some texts, with whatever the tokenizer puts before one, and nothing that it puts after."""
    tokenizer = model.tokenizer
    plain, marked = (
        tokenizer(texts[0], add_special_tokens=special)["input_ids"] for special in (False, True)
    )
    start = marked[: next((at for at in range(len(marked)) if marked[at : at + len(plain)] == plain), 0)]
    sequences = [start + tokens for tokens in tokenizer(texts, add_special_tokens=False)["input_ids"]]
    longest = getattr(model.config, "max_position_embeddings", None) or np.inf
    if max(map(len, sequences)) > longest:
        raise UserError(
            f"A prompt has {max(map(len, sequences))} tokens, and {model.name} takes only {longest}."
        )
    if (
        max(max(tokens, default=0) for tokens in sequences)
        >= model.network.get_input_embeddings().num_embeddings
    ):
        raise UserError(f"The tokenizer has tokens that {model.name} lacks. Is it that of another model?")
    return sequences


def write_numbers(model: LanguageModel, before: str, numbers: np.ndarray) -> list[list[int]]:
    sequences = encode(model, [f"{before}{number}" for number in numbers])
    if len({*map(tuple, sequences)}) < len(numbers):
        raise UserError(
            f"The tokenizer of {model.name} does not tell the numbers from {numbers[0]} to {numbers[-1]} "
            "apart."
        )
    return sequences


def write_questions(model: LanguageModel, questions: Questions) -> Written:
    """Tokenise each prompt with its answer, whose first token may take in the space before it."""
    prompts = encode(model, questions.prompts)
    whole = encode(model, [*map(str.__add__, questions.prompts, questions.answers)])
    lengths = np.array([len(pair[1]) - shared_length(pair) for pair in zip(prompts, whole, strict=True)])
    if (
        len({*map(tuple, prompts)}) < len(prompts)
        or not lengths.all()
        or (lengths == [*map(len, whole)]).any()
    ):
        raise UserError(
            f"The tokenizer of {model.name} does not keep these prompts apart from each other and from "
            "their answers."
        )
    deciding = lengths - 1
    if not questions.is_of_numbers:
        is_space = [
            not model.tokenizer.decode(tokens[-length]).strip()
            for tokens, length in zip(whole, lengths, strict=True)
        ]
        deciding = np.minimum(deciding, is_space)
    return Written(whole, lengths, deciding)
