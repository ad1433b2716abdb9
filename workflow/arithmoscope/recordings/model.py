"""Anyone's network, made runnable on a task, with sites that can be read and edited."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from jaxtyping import Float, Int

from arithmoscope.errors import UserError
from arithmoscope.recordings.choices import Choice, as_options, reasons
from arithmoscope.recordings.limits import check_values
from arithmoscope.recordings.program import Place, Rows, Runner
from arithmoscope.recordings.recording import Recording
from arithmoscope.tasks.task import Task
from arithmoscope.validation import did_you_mean

Grid = Float[np.ndarray, "a b feature"]
Edit = Callable[[Grid], Grid | None] | np.ndarray
Edits = Mapping[str, Edit]

LOGITS = "logits"
EMBEDDINGS = ("embedding a", "embedding b")
NOT_EDITABLE = "it leaves its framework on the way to its logits, draws random numbers, or mixes its pairs"


@dataclass(frozen=True, eq=False)
class Model:
    """A network that can be run on every pair of a task, and edited as it runs. `wrap` makes one.

    A site holds an array `[a, b, feature]`, at the position where the answer is read:

    - `embedding a` and `embedding b`, where the model looks its operands up;
    - `layer 1` before its nonlinearity and `activation 1` after it, and so on;
    - `stream 1` and so on, after each addition to a residual stream;
    - `logits`, with one class for each element.

    Attributes:
        task: The operation, with its split if that is known.
        origins: Where each site lies in the model.
        choices: What was guessed in reading the model, each with its reason.

    Example:
        >>> from arithmoscope import train, wrap
        >>> model = wrap(train("a+b mod 7", "chughtai", steps=1).network)
        >>> model.sites
        ('embedding a', 'embedding b', 'layer 1', 'activation 1', 'logits')
        >>> model.run({"layer 1": lambda pre: 0 * pre}).logits.any().item()
        False
    """

    task: Task
    program: Runner = field(repr=False)
    places: Mapping[str, Place] = field(repr=False)
    classes: Int[np.ndarray, " n"] = field(repr=False)
    name: str = "model"
    origins: Mapping[str, str] = field(default_factory=dict, repr=False)
    choices: tuple[Choice, ...] = field(default=(), repr=False)
    warnings: tuple[str, ...] = field(default=(), repr=False)
    task_source: str = field(default="given", repr=False)
    step: int | None = field(default=None, repr=False)
    weight_norm: float | None = field(default=None, repr=False)
    stated_readout: np.ndarray | None = field(default=None, repr=False)  # as a network of ours gives it
    gradient_cosines: Callable[[], np.ndarray] | None = field(default=None, repr=False)

    @property
    def sites(self) -> tuple[str, ...]:
        """The names of the sites, in the order in which they are computed."""
        return tuple(self.places)

    @property
    def depth(self) -> int:
        """How many hidden layers there are."""
        return sum(site.startswith("layer ") for site in self.places)

    def run(self, edits: Edits | None = None) -> Recording:
        """Run the model on every pair, with each edit applied at the site that it is listed under.

        An edit is a function from the site's array to its replacement, or the replacement itself. Later sites
        see the effects of earlier edits, and the model itself is never changed.
        """
        return self._record(edits) if edits else self._intact

    def read(self, site: str, edits: Edits | None = None) -> Grid:
        """Give one site's array. That is faster than `run`, since nothing after the site is computed."""
        return self._read([site], edits or {})[site]

    def record(self, gradients: bool = True) -> Recording:
        """Run the model as it is. With `gradients`, add the cosines behind gradient symmetricity."""
        if not gradients:
            return replace(self._intact, no_gradients="it was not asked for")
        if not self.program.is_editable:
            return replace(self._intact, no_gradients="the model's steps cannot be followed")
        if not self.gradient_cosines:
            return replace(self._intact, no_gradients="the model has no one embedding for each operand")
        return replace(self._intact, gradient_cosines=self._as_grid(self.gradient_cosines()))

    @cached_property
    def _intact(self) -> Recording:
        recording = self._record({})
        for values in (*recording.pre, *recording.post, recording.logits):
            assert values is not None
            check_values(f"The response of {self.name}", values)
        readout = self._find_readout(recording) if self.stated_readout is None else self.stated_readout
        return replace(recording, readout=readout)

    def _record(self, edits: Edits) -> Recording:
        layers = range(1, self.depth + 1)
        found = self._read([site for site in self.places if not site.startswith("stream ")], edits)
        of_a, of_b = map(found.get, EMBEDDINGS)
        return Recording(
            self.task,
            pre=tuple(found[f"layer {layer}"] for layer in layers),
            post=tuple(found[f"activation {layer}"] for layer in layers),
            logits=found[LOGITS],
            embeddings=None if of_a is None or of_b is None else (of_a[:, 0].copy(), of_b[0].copy()),
            step=self.step,
            name=self.name,
            origins=tuple(self.origins.get(f"layer {layer}", "") for layer in layers),
            warnings=self.warnings,
            task_source=self.task_source,
            notes=reasons(self.choices),
            settled=as_options(self.choices),
            weight_norm=self.weight_norm,
        )

    def _read(self, sites: Sequence[str], edits: Edits) -> dict[str, Grid]:
        self._check_sites([*sites, *edits])
        if edits and not self.program.is_editable:
            raise UserError(f"{self.name} cannot be edited, since {NOT_EDITABLE}.")
        patches: dict[Place, Rows] = {}
        for site in self.places:
            if site in edits and site != LOGITS:
                place, edit = self.places[site], edits[site]
                if callable(edit):
                    edit = _apply(edit, self._as_grid(self.program.evaluate([place], patches)[0]))
                edited = self._checked(site, edit, self.program.width(place.value))
                patches[place] = edited.reshape(-1, edited.shape[-1])
        rows = self.program.evaluate([self.places[site] for site in sites], patches)
        found = {site: self._as_grid(values) for site, values in zip(sites, rows, strict=True)}
        if LOGITS in found:
            found[LOGITS] = found[LOGITS][..., self.classes]
            if (last := edits.get(LOGITS)) is not None:
                last = _apply(last, found[LOGITS]) if callable(last) else last
                found[LOGITS] = self._checked(LOGITS, last, len(self.classes))
        return found

    def _check_sites(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in self.places:
                raise UserError(f"{self.name} has no site {name!r}; {did_you_mean(name, self.places)}")

    def _checked(self, site: str, values: np.ndarray, width: int) -> Grid:
        shape = (self.task.order, self.task.order, width)
        try:
            return np.broadcast_to(np.asarray(values, np.float32), shape)
        except (ValueError, TypeError):
            found = f"shape {np.shape(values)}" if hasattr(values, "shape") else f"a {type(values).__name__}"
            raise UserError(f"The edit of {site} gives {found}, and the site has shape {shape}.") from None

    def _as_grid(self, rows: Rows) -> Grid:
        return rows.reshape(self.task.order, self.task.order, -1)

    def _find_readout(self, intact: Recording) -> Float[np.ndarray, "neuron classes"] | None:
        """Find what each last-layer neuron adds to the logits, by nudging another neuron in each pair.

        It gives None if the logits are not linear in those neurons, as after a final norm.
        """
        if not (intact.post and self.program.is_editable):
            return None
        post, logits = intact.post[-1], intact.logits
        pairs, width = self.task.order**2, post.shape[-1]
        size = np.float32(10 * abs(post).max() or 1)

        def slopes(nudge: np.ndarray) -> np.ndarray:
            moved = self.read(LOGITS, {f"activation {self.depth}": post + size * self._as_grid(nudge)})
            return (moved - logits).reshape(pairs, -1) / size

        parts = [slopes(np.eye(pairs, width, first, np.float32)) for first in range(0, width, pairs)]
        readout = np.concatenate(parts)[:width]
        mixture = np.resize(np.random.default_rng(0).uniform(-1, 1, (17, width)).astype("f4"), (pairs, width))
        expected = mixture @ readout
        return readout if abs(slopes(mixture) - expected).max() < 1e-3 * abs(expected).max() else None


def _apply(edit: Callable[[Grid], Grid | None], values: Grid) -> Grid:
    """Call an edit on a copy, which it may change in place and need not return."""
    values = values.copy()
    edited = edit(values)
    return values if edited is None else edited
