"""The papers' terms in plain words, and the everyday words by which a reader may search for a claim."""

import re
from typing import NamedTuple


class Term(NamedTuple):
    """A term that the report marks, and explains, wherever a claim or a caption uses it.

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
        "The form of a cluster that adds a's point on a circle to b's. Zhong et al. call it a Pizza.",
        "pizza disk",
    ),
    "torus": Term(
        "torus(?! distance)|tori",
        "The form of a cluster that keeps a on one circle and b on another, which makes a doughnut.",
        "tori",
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
    "phased": Term("phased", "The painter is trained in three phases: its encoder, trunk and decoder."),
    "OCR": Term(
        "OCR", "Accuracy, with each painting read as the printed number that it is closest to.", "accuracy"
    ),
    "trunk": Term("trunk", "The part of the painter between its encoder and decoder, which does the sum."),
    "Yat unit": Term("Yat units?", "A neuron of the trunk. It responds most to inputs near its own weights."),
    "footprint": Term("footprints?", "What one unit of the trunk adds to the painting, when it acts alone."),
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
    "η*": Term(r"η\*", "The share of two operators' differences that one direction does not explain."),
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
# The manual's glossary has these too. The report leaves them unmarked, as they are too common or not its own.
UNMARKED_TERMS = {
    "ablation": "A painter that is trained with one part changed or removed, to see what that part does.",
    "arm": "One of the kinds of network that an experiment compares.",
    "attention rate": "How far attention is learned, from 0 (fixed and uniform) to 1 (the usual softmax).",
    "cell": "One combination of the settings that a sweep varies.",
    "checkpoint": "A file with a network's weights, or those weights at one step of training.",
    "circuit": "The part of a network that does one job, such as the units that a painter needs for ×.",
    "claim": "A statement that we test. M1 to M20 are the modular paper's, P1 to P29 the painting paper's.",
    "criterion": "The range in which a row's number must lie for the row to hold.",
    "decoder": "The part of the painter that turns the trunk's output into a picture.",
    "depth": "The number of hidden layers in a modular network, or of layers in a painter's trunk.",
    "embedding": "The vector that stands for one input, such as the number a or a picture of a digit.",
    "encoder": "The part of the painter that turns each picture into an embedding.",
    "excluded loss": "The loss on the training pairs, once the key harmonics are taken out of the logits.",
    "form": "The figure that a cluster's values draw over all pairs (a, b): a disc, a torus or a Clock.",
    "frequency": "How many times a wave repeats as a number runs from 0 to the modulus.",
    "glyph": "A picture of an operator's sign. It is either clean or augmented, which means distorted.",
    "grid": "For a painter, all 390 expressions written in one set of test handwriting.",
    "grokking": "A network's late jump from knowing its training pairs by heart to answering the others.",
    "harmonic": "One of the basic waves of a task. For addition it is a frequency.",
    "homology": "A way to count a cloud's pieces, loops and hollows, by joining points at growing distances.",
    "instrument": "A piece of our code that takes a measure from a recording.",
    "intervention": "An edit to a network, after which it is run again to see what the edited part did.",
    "key frequency": "The frequency that holds most of a neuron's variance.",
    "key harmonics": "The harmonics in a network's logits by which it answers.",
    "knock-out": "An intervention that sets some neurons, or their weights, to zero.",
    "live": "A neuron is live if it varies with the input by more than a small threshold.",
    "modular network": "A network that takes two tokens and learns a task such as (a + b) mod n.",
    "phase": "Where a neuron's wave peaks. For a painter, it is instead one of three stages of training.",
    "phase locking": "How nearly each neuron's phase in b follows its phase in a. It is 1 in a disc.",
    "Pizza": "Zhong et al.'s word for a disc, and for the architecture that we call Attention 0.0.",
    "planted": "Built from a formula, so that the right answer is known and a measure can be checked on it.",
    "power": "The variance that a wave, a neuron or a cluster has over all pairs (a, b).",
    "pre-activation": "A neuron's value before its nonlinearity.",
    "purity": (
        "The share of a neuron's variance that lies at its key frequency. The purity of a tag is instead the "
        "share of a unit's best-matching pictures that show that operator."
    ),
    "recipe": "A named way to build and train a network: its model, initial weights, optimiser and length.",
    "recording": "What a network did on every pair (a, b): its layers' values and its logits, as arrays.",
    "restricted loss": "The loss when the logits keep only their key harmonics. It can fall before grokking.",
    "row": "One test of a claim, with a number, a criterion and a judgement. In a trunk, one unit's weights.",
    "scale": "A preset for the size of a run: smoke, quick, standard or paper.",
    "scoreboard": "The table of every claim's rows, which is the file claims.csv.",
    "seed": "The number that fixes a training's random choices. It also means the network so trained.",
    "shape": "What homology finds in a cluster's points: a disc, a circle, a torus or something else.",
    "site": "A named place in a model, such as a layer, whose values can be read and edited.",
    "split": "The division of a task's pairs into those for training and those for testing.",
    "stale": "A result is stale if the code, settings or inputs that made it have changed since.",
    "stopping rule": "Our shortcut that ends a modular network's training once its neurons are nearly pure.",
    "store": "The folder that keeps every network that was trained. No run deletes from it.",
    "sweep": "A study of your own, which trains networks for each combination of some settings.",
    "task": "The operation that a network learns, given as an answer for every pair (a, b).",
    "triple": "One input of a painter: pictures of a digit, an operator and a digit.",
    "unit": "A neuron of the painter's trunk.",
    "verdict": "What inspect concludes about a network: the form of its first layer, or mixed, or none.",
    "verified": "A verdict is verified if interventions show that the network computes by that form.",
}
ANY_TERM = re.compile("|".join(rf"(?<![\w-])({term.pattern})(?![\w-])" for term in TERMS.values()))


def term_of(match: re.Match[str]) -> str:
    """The name of the term that `ANY_TERM` found."""
    return next(name for name, text in zip(TERMS, match.groups(), strict=True) if text)
