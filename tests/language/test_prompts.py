"""Questions, their tokens, and the sharing of their prefixes."""

import numpy as np
import pytest

from arithmoscope.tasks.questions import NAMES, ask

pytest.importorskip("transformers", reason="run `make .venv/frameworks-ready`")
import torch
import transformers
from planted_language import tokenizer

from arithmoscope.adapters.language.language_model import LanguageModel
from arithmoscope.adapters.language.loading import load_language_model
from arithmoscope.adapters.language.numerals import write_questions
from arithmoscope.adapters.language.recording import answer

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 128}


@pytest.mark.parametrize(
    ("task", "prompt", "answered"),
    [
        ("A + B", "49 + 13 = ", "62"),
        ("subtraction", "49 - 13 = ", "36"),
        ("weekdays", "9 days after Saturday is ", "Monday"),
        ("months", "3 months after November is ", "February"),
    ],
)
def test_each_task_has_its_right_answers(task, prompt, answered):
    questions = ask(task, None, None)
    asked = [each.rpartition("\n")[2] for each in questions.prompts]
    assert questions.answers[asked.index(prompt)] == answered
    remainders = questions.residues.table.ravel()[questions.cells]
    names = NAMES.get(task, [*"0123456789"])
    assert all(text.endswith(names[at]) for text, at in zip(questions.answers, remainders, strict=True))


@pytest.mark.parametrize(
    ("kind", "task", "by_digit", "neurons"),
    [
        ("llama", "a+b", True, "mlp.gate_proj"),
        ("gpt_neox", "a-b", True, "mlp.dense_h_to_4h"),
        ("gpt2", "weekdays", False, "mlp.c_fc"),
        ("opt", "a+b", False, "fc1"),
    ],
)
def test_shared_prefixes_give_what_whole_prompts_do(kind, task, by_digit, neurons):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **SIZES, intermediate_size=48, ffn_dim=48)
    network = transformers.AutoModelForCausalLM.from_config(config).eval()
    model = LanguageModel(load_language_model(network, tokenizer(by_digit, NAMES["weekdays"])))
    written = write_questions(model, ask(task, None, "0-29"))
    module = next(module for name, module in network.named_modules() if name.endswith(f"0.{neurons}"))
    batches, whole = [*answer(model, written)], []
    assert sorted(np.concatenate([batch.prompts for batch in batches])) == [*range(len(written.sequences))]
    with module.register_forward_hook(lambda *call: whole.append(call[2])), torch.no_grad():
        for batch in batches:
            for row in (0, -1):
                tokens = torch.tensor([written.up_to_deciding(batch.prompts[row])])
                streams = network(tokens, output_hidden_states=True).hidden_states
                np.testing.assert_allclose(batch.sites["stream 1"][row], streams[1][0, -1], atol=1e-5)
                last = whole[-1].flatten(end_dim=-2)[-1]
                np.testing.assert_allclose(batch.sites["layer 1"][row], last, atol=1e-5)
