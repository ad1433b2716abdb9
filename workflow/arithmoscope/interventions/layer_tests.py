"""The tests of one layer: whether it is needed, and whether it computes by the form that it has."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from arithmoscope.instruments.stages import Stages
from arithmoscope.interventions.parts import LayerParts, Piece, scrambled
from arithmoscope.interventions.scores import Score, logit_waves, score
from arithmoscope.recordings.model import LOGITS, Model
from arithmoscope.recordings.recording import Layer

# Each is an accuracy, or a share of the intact one. docs/causal.md has the reasons.
SOLVES, NEEDED_DROP, ENOUGH, FALLEN, CONTROL_LEAD = 0.9, 0.1, 0.9, 0.5, 0.1
COSETS_FIT = 0.9  # of the variance. Means on cosets keep a part of any representation, which may be enough.
TURN = np.pi / 2
MOST_CLUSTERS = 8  # that are tested one at a time
FORMS = ("disc", "torus", "clock")
RIVALS = {
    "disc": ("clock",),
    "torus": ("disc", "clock"),
    "clock": ("disc", "torus"),
}  # a torus holds any disc


class Steering(NamedTuple):
    """How far the logits' waves moved, in radians, when one frequency was turned by `TURN`.

    Attributes:
        own: That frequency's wave.
        others: The other frequencies' waves, each by its share of all the waves' power.
        control: Its own wave, under the control of that edit.
        amplitude: Its own wave's amplitude before the edit.
    """

    own: float
    others: float
    control: float
    amplitude: float


@dataclass
class LayerTests:
    """What became of a model under each edit of one layer.

    `account` is what was kept and removed: a form; or, where there is none, `waves` or `representations`.
    `coset_share` is how much of the layer's variance its means on cosets hold.
    """

    scores: dict[str, Score]
    account: str = ""
    coset_share: float = np.nan
    harmonics: list[int] = field(default_factory=list)
    alone: dict[int, Score] = field(default_factory=dict)
    without: dict[int, Score] = field(default_factory=dict)
    steering: dict[int, Steering] = field(default_factory=dict)

    @property
    def is_needed(self) -> bool:
        return self.scores["without_layer"].accuracy < self.scores["intact"].accuracy - NEEDED_DROP

    @property
    def failure(self) -> str:
        """Name the first test that the account fails, or nothing if it passes all."""
        if self.scores["intact"].accuracy < SOLVES or self.scores["held_out"].accuracy < SOLVES:
            return "unsolved"
        if not self.is_needed:
            return "idle"
        if self.account in ("", "waves"):
            return "no form"
        if failed := self.failure_of("form"):
            return failed
        if any(
            self._is_enough(rival) and self._falls_without(rival) for rival in RIVALS.get(self.account, ())
        ):
            return "rival"
        return "" if self._steers() else "no steering"

    def failure_of(self, kept: str) -> str:
        """Name the test that the `form` or the `cosets` fail, of those that any account must pass."""
        removed = self.scores[f"{kept}_removed"].accuracy
        control = self.scores["control" if kept == "form" else "cosets_control"].accuracy
        if kept == "cosets" and self.coset_share < COSETS_FIT:
            return "no form"
        if not self._is_enough(kept):
            return "not enough"
        if not self._falls_without(kept):
            return "not needed"
        return "" if control >= max(2 * removed, removed + CONTROL_LEAD) else "control"

    def _is_enough(self, kept: str) -> bool:
        return self.scores[f"{kept}_only"].accuracy >= ENOUGH * self.scores["intact"].accuracy

    def _falls_without(self, kept: str) -> bool:
        return self.scores[f"{kept}_removed"].accuracy <= FALLEN * self.scores["intact"].accuracy

    def _steers(self) -> bool:
        """Whether the turned waves lie nearer their target than their start, and the others the reverse."""
        if not self.steering:
            return True
        own, others, _, amplitudes = np.array([*self.steering.values()]).T
        misses = abs(np.angle(np.exp(1j * (own - TURN))))
        return max(misses @ amplitudes, others @ amplitudes) < TURN / 2 * amplitudes.sum()


class LayerTester:
    """Edits one layer of a model. The controls are drawn from a fixed seed, so every run gives the same."""

    def __init__(self, model: Model, stages: Stages, stage: str) -> None:
        self._model, self._stage = model, stage
        self._clusters = stages.layers[stage]
        self._pre = model.run().pre[[*stages.layers].index(stage)]
        self._intact = model.read(LOGITS)
        self._rng = np.random.default_rng(0)

    def run(self, form: str, forms: Mapping[int, str], each_cluster: bool) -> LayerTests:
        """Test a layer of this `form`, whose clusters have these `forms`."""
        task = self._model.task
        mean = self._pre.mean(axis=(0, 1), dtype=float).astype(np.float32)
        tests = LayerTests(
            {
                "intact": score(self._intact, task),
                "held_out": self._held_out(),
                "without_layer": self._score(mean),
                "layer_control": self._score(self._pre - scrambled(self._pre - mean, self._rng)),
            }
        )
        if task.harmonics is None:
            return tests
        parts = LayerParts(self._pre, task)
        if not task.harmonics.cyclic and self._stage == "layer 1":
            cosets = parts.cosets(np.flatnonzero(self._clusters.spectrum.live))
            tests.coset_share = float(
                parts.only(cosets).var(axis=(0, 1)).sum() / (self._pre.var(axis=(0, 1)).sum() or 1)
            )
            self._keep_and_remove(tests, parts, cosets, "cosets", "cosets_only_control", "cosets_control")
        if not self._clusters.members:
            return tests
        tests.account = "representations"
        if task.harmonics.cyclic:
            tests.account = form if form in FORMS else "waves"
        chosen = [
            number for number in self._clusters.members if tests.account not in FORMS or forms[number] == form
        ]
        tests.harmonics = chosen
        pieces = {number: self._piece(parts, tests.account, number) for number in chosen}
        self._keep_and_remove(
            tests, parts, np.sum([*pieces.values()], axis=0), "form", "only_control", "control"
        )
        if not tests.is_needed:
            return tests
        for rival in RIVALS.get(tests.account, ()):
            # Faint neurons may do the work, so a rival is not fitted to the strong ones alone.
            members = self._clusters.members
            piece = np.sum([parts.form(rival, f, members[f], by_power=False) for f in chosen], axis=0)
            tests.scores[f"{rival}_only"] = self._score(parts.only(piece))
            tests.scores[f"{rival}_removed"] = self._score(parts.without(piece))
        for number in sorted(chosen, key=lambda number: -np.square(pieces[number]).sum())[:MOST_CLUSTERS]:
            if each_cluster:
                tests.alone[number] = self._score(parts.only(pieces[number]))
                tests.without[number] = self._score(parts.without(pieces[number]))
            if tests.account in FORMS and 2 * number != task.harmonics.order:
                tests.steering[number] = self._steer(parts, number, with_control=each_cluster)
        return tests

    def _piece(self, parts: LayerParts, account: str, number: int) -> Piece:
        neurons = self._clusters.members[number]
        return (
            parts.form(account, number, neurons) if account in FORMS else parts.harmonics([number], neurons)
        )

    def _keep_and_remove(
        self, tests: LayerTests, parts: LayerParts, piece: Piece, name: str, only_control: str, control: str
    ) -> None:
        other = scrambled(piece, self._rng)
        tests.scores[f"{name}_only"] = self._score(parts.only(piece))
        tests.scores[only_control] = self._score(parts.only(other))
        tests.scores[f"{name}_removed"] = self._score(parts.without(piece))
        tests.scores[control] = self._score(parts.without(other))

    def _steer(self, parts: LayerParts, frequency: int, with_control: bool) -> Steering:
        task = self._model.task
        before = logit_waves(self._intact, task)
        before[0] = 0

        def turns(change: Piece) -> np.ndarray:
            return np.angle(logit_waves(self._logits(parts.without(-change)), task) * before.conj())

        change = parts.turning(frequency, TURN)
        moved = turns(change)
        weights = np.square(abs(before)) * (np.arange(len(before)) != frequency)
        others = abs(moved) @ weights / np.square(abs(before)).sum()
        control = turns(scrambled(change, self._rng))[frequency] if with_control else np.nan
        return Steering(moved[frequency], others, control, abs(before[frequency]))

    def _held_out(self) -> Score:
        task = self._model.task
        if task.split is None or not len(task.split.test):
            return Score()
        return Score(float((self._intact.argmax(axis=-1) == task.table).ravel()[task.split.test].mean()))

    def _logits(self, edited: Layer) -> np.ndarray:
        return self._model.read(LOGITS, {self._stage: edited})

    def _score(self, edited: Layer) -> Score:
        return score(self._logits(edited), self._model.task)
