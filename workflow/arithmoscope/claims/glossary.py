"""The papers' terms in plain words, and the everyday words by which a reader may search for a claim."""

import re
from typing import NamedTuple


class Term(NamedTuple):
    """A term of the glossary.

    `pattern` finds it in a claim's text, and `also` has other words that a search should find it by.
    """

    pattern: str
    meaning: str
    also: str = ""


TERMS = {
    "MLP-Add": Term(
        "MLP-Add", "A network without attention that adds the embeddings of a and b before its first layer."
    ),
    "MLP-Concat": Term(
        "MLP-Concat", "A network without attention that sets the embeddings of a and b side by side."
    ),
    "Attention 0.0": Term(
        r"Attention 0\.0",
        "A one-block transformer whose attention is fixed and uniform. Zhong et al. say it makes discs.",
        "pizza transformer",
    ),
    "Attention 1.0": Term(
        r"Attention 1\.0",
        "A one-block transformer whose attention is learned. Zhong et al. say it makes Clocks.",
        "clock transformer",
    ),
    "attention pair": Term(
        "attention (?:pair|models)",
        "The two transformers: Attention 0.0, whose attention is fixed, and Attention 1.0, which learns it.",
        "pizza clock transformer",
    ),
    "cluster": Term(
        "clusters?", "The neurons of a layer that respond to a and b with waves of the same frequency."
    ),
    "disc": Term(
        "discs?",
        "Put a and b on a circle and add the two points: all the pairs fill a disc, which is Zhong's Pizza.",
        "pizza disk",
    ),
    "torus": Term(
        "torus(?! distance)|tori", "A circle for a and another for b, kept apart: a doughnut.", "tori"
    ),
    "Betti numbers": Term(
        "Betti numbers?",
        "How many pieces, loops and hollows a shape has. They tell a disc, a circle and a torus apart.",
        "homology topology",
    ),
    "Clock": Term("Clocks?", "The form of a cluster whose points lie on one circle, by the sum a + b alone."),
    "logits": Term("[Ll]ogits", "The network's outputs: one score for each possible answer."),
    "simple neuron": Term(
        "simple neurons|neurons are simple", "A neuron whose input is one wave in a plus one wave in b."
    ),
    "second-order": Term(
        r"second-order|\(f, ±f\)", "Waves in a + b or a − b. A network must multiply to make them."
    ),
    "PAD": Term(
        "PADs?",
        "Phase alignment distribution: over all neurons, the input (a, b) at which each fires most.",
        "phase alignment",
    ),
    "torus distance": Term("torus distance", "How far a neuron's favourite input (a, b) lies from a = b."),
    "MMD": Term("MMDs?", "Maximum mean discrepancy: a distance between two distributions, 0 if they agree."),
    "older metrics": Term(
        "older metrics?",
        "Gradient symmetricity and distance irrelevance, by which Zhong et al. told two algorithms apart.",
        "pizza clock gradient symmetricity distance irrelevance",
    ),
    "gradient symmetricity": Term(
        "gradient symmetricity", "How alike a logit's gradients by a and by b are. A disc's is near 1."
    ),
    "distance irrelevance": Term(
        "distance irrelevance", "How little the right answer's logit depends on a − b. A disc's is low."
    ),
    "stopped on purity": Term(
        "stopped on purity",
        "Our shortcut: training ends once the neurons are nearly pure waves, far sooner than the paper's.",
    ),
    "capped": Term(
        "capped", "A network that was to stop once it became pure, and reached its limit of epochs first."
    ),
    "painter": Term(
        "painters?", "The network that reads three pictures (digit, operator, digit) and paints the answer."
    ),
    "joint": Term("joint(?:ly)?", "All of the painter is trained at once, and not in three phases."),
    "OCR": Term(
        "OCR", "Accuracy, with each painting read as the printed number that it is closest to.", "accuracy"
    ),
    "trunk": Term("trunk", "The layer between the painter's reading and its painting, which does the sum."),
    "slot": Term(
        "slots?",
        "A third of the painting (sign, tens or units), or of a unit's weights (digit, operator or digit).",
    ),
    "tagged": Term("[Tt]agged", "A unit is tagged with the operator whose pictures best match its weights."),
    "ROW": Term(
        "ROW", "Setting all the weights of an operator's tagged units to zero.", "ablation knockout knock-out"
    ),
    "SLOT": Term(
        "SLOT",
        "Zeroing only the third of those units' weights that reads the operator.",
        "ablation knockout knock-out",
    ),
    "RANDOM": Term("RANDOM", "ROW on as many units, drawn at random."),
    "Spec": Term(
        "Spec|specific",
        "Specificity: the points of accuracy that the target operator loses, less the others' mean loss.",
        "specificity circuit",
    ),
    "null": Term("null", "The same measure on random subsets or shuffled labels: what chance would give."),
    "steering": Term(
        "[Ss]teering", "Pushing the trunk's activity from one operator towards another, to change the answer."
    ),
    "η*": Term(r"η\*", "The share of the differences between two operators that one direction leaves over."),
    "U": Term("U", "Theil's U: the share of a label's uncertainty that a unit's activity removes."),
    "effective rank": Term("effective rank", "About how many independent directions a set of vectors has."),
    "aliased": Term("aliases|aliased", "Two symbols get nearly the same embedding."),
    "v1, v2, v3": Term("[Vv][123]", "The paper's three designs. Only v3, the last, paints its answer."),
    "pooled": Term(
        "(?<!Neurons )pooled",
        "Our fast recipe for training a painter. It is not the paper's, and results can differ.",
    ),
    "as published": Term(r"as_published", "Measured by the paper's own method."),
    "controlled": Term("controlled", "Measured with our corrections to the paper's method."),
    "condition": Term(
        "conditions?", "A test that counts toward a claim's reading, such as that of one architecture."
    ),
    "reading": Term("readings?", "The one conclusion on a paper's claim, such as “replicates”."),
    "judgement": Term("[Jj]udgements?", "Whether one row of a claim holds, differs or is inconclusive."),
    "control": Term(
        "control", "The same measure where the answer is known, such as on an untrained network."
    ),
}
ANY_TERM = re.compile("|".join(rf"(?<![\w-])({term.pattern})(?![\w-])" for term in TERMS.values()))


def term_of(match: re.Match[str]) -> str:
    """The name of the term that `ANY_TERM` found."""
    return next(name for name, text in zip(TERMS, match.groups(), strict=True) if text)
