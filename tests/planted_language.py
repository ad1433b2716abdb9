"""Small language models whose answers are known by construction, with tokenizers of their own."""

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, models, pre_tokenizers
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

PROMPT = "{a} + {b} = "
PERIODS = np.array([100, 20, 10, 5])
NUMBERS = np.arange(100)
WIDTH, BALLAST = 96, 300.0
# Where the stream keeps a number, each operand, their sum, the position, and what steadies the norms.
HELD, A, B, SUM, POSITION = (slice(at, at + 8) for at in range(0, 40, 8))
BUMPS, SPARE, UP, DOWN = slice(40, 90), 93, 94, 95


def tokenizer(by_digit=False, words=()):
    vocabulary = [*map(str, range(10 if by_digit else 100)), "+", "-", "=", "?", *words]
    inner = Tokenizer(models.WordLevel({word: at for at, word in enumerate(vocabulary)}, unk_token="?"))
    steps = [pre_tokenizers.Whitespace(), *[pre_tokenizers.Split(Regex(r"\d"), "isolated")] * by_digit]
    inner.pre_tokenizer = pre_tokenizers.Sequence(steps)
    return PreTrainedTokenizerFast(tokenizer_object=inner)


def untrained(seed=0):
    torch.manual_seed(seed)
    sizes = {"n_embd": WIDTH, "n_layer": 3, "n_head": 2, "n_inner": 256, "n_positions": 64, "vocab_size": 104}
    special = {"bos_token_id": None, "eos_token_id": None, "tie_word_embeddings": False}
    return GPT2LMHeadModel(GPT2Config(**sizes, **special, activation_function="relu")).eval()


def circles(numbers):
    angles = 2 * np.pi * np.outer(numbers, 1 / PERIODS)
    return torch.tensor(np.c_[np.cos(angles), np.sin(angles)]).float()


def bumps(width):
    """A model that holds each number as a bump on magnitude, which has a falling spectrum and no period."""
    model = untrained()
    centres = np.linspace(0, 99, BUMPS.stop - BUMPS.start)
    with torch.no_grad():
        model.transformer.wte.weight[:100, BUMPS] += torch.tensor(
            np.exp(-0.5 * ((NUMBERS[:, None] - centres) / width) ** 2)
        )
    return model


@torch.no_grad()
def adder(form):
    """Block 1 brings both operands to the `=`, block 2 adds them by tori or by discs, and block 3 is idle."""
    model = untrained()
    body, eye = model.transformer, torch.eye(8)
    for name, weight in model.named_parameters():
        weight *= 0.01
        if "ln_" in name and name.endswith("weight"):  # with the ballast, a norm then only takes out the mean
            weight.fill_(BALLAST * (2 / WIDTH) ** 0.5)
    body.wte.weight[:100, HELD] += circles(NUMBERS)
    # The circle of 100 is blurred and that of 20 never read, so the last digit needs those of 10 and 5.
    body.wte.weight[:100, [0, 4]] = circles(NUMBERS + np.random.default_rng(0).uniform(-2, 2, 100))[:, [0, 4]]
    body.wpe.weight[:8, POSITION] += eye
    body.wpe.weight[:, [UP, DOWN]] = torch.tensor([BALLAST, -BALLAST])

    attention = body.h[0].attn
    for head, (source, place) in enumerate([(0, A), (2, B)]):
        at = head * WIDTH // 2
        attention.c_attn.bias[at] = 15
        attention.c_attn.weight[POSITION.start + source, WIDTH + at] = 15
        attention.c_attn.weight[HELD, 2 * WIDTH + at : 2 * WIDTH + at + 8] += eye
        attention.c_proj.weight[at : at + 8, place] += eye

    mlp, of_neuron = body.h[1].mlp, torch.eye(4).repeat_interleave(64, dim=0).T
    neuron = torch.arange(256)
    turns = {"torus": (neuron / 8, neuron // 8 / 8), "disc": (neuron / 64, neuron / 64)}[form]
    left, right = (2 * torch.pi * turn for turn in turns)

    def waves(phases):
        return torch.cat([of_neuron * phases.cos(), of_neuron * phases.sin()])

    mlp.c_fc.weight[A] += waves(left)
    mlp.c_fc.weight[B] += waves(right)
    mlp.c_fc.weight[POSITION.start + 3] += 5  # so that the neurons fire only at the `=`
    mlp.c_fc.bias -= 5
    mlp.c_proj.weight[:, SUM] += waves(left + right).T / 4
    model.lm_head.weight[:100, SUM] += 5 * circles(NUMBERS) * torch.tensor(PERIODS != 20).repeat(2)
    model.lm_head.weight[103, POSITION.start + 4] = 100  # no digit follows the answer
    for reading in (attention.c_attn.weight, mlp.c_fc.weight, model.lm_head.weight.T):
        reading[[UP, DOWN]] = 0
        reading[SPARE] -= reading.sum(dim=0)
    return model
