"""A study as the report and the published pages show it: its rows, figures and tables."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from arithmoscope.claims.estimate import Estimate
from arithmoscope.claims.experiments import Answer
from arithmoscope.claims.lines import PUBLISHED, Line, read_claims
from arithmoscope.report.sources import PUBLISHED_VERDICTS
from arithmoscope.store.records import read_record

Part = dict[str, Any]
Row = Mapping[str, Any]

FORMATS = {"figures": ("png", "pdf"), "tables": ("csv", "md", "tex")}
VERDICTS = {
    "holds": "The 95% interval over independently trained networks lies inside the criterion. For a "
    "number of the paper's, one more of our networks could have given it. Mathematics needs no interval.",
    "differs": "The interval lies wholly outside the criterion, or the paper's number outside our range.",
    "inconclusive": "The interval straddles the criterion's edge, or the row says why it settles nothing.",
    "provisional: holds": "Too few networks for an interval, or too alike: the number meets the criterion.",
    "provisional: differs": "The same, but the number does not meet the criterion.",
    "not run": "This scale leaves it out, or the row says why it has no judgement.",
}


def study_files(study: str, paths: Iterable[Path], suffix: str = ".json") -> list[Path]:
    """Those of the paths that are one study's: by default, the records of its figures, tables or claims."""
    return [path for path in paths if path.parent.name == study and path.suffix == suffix]


def records_of(study: str, inputs: Mapping[str, Sequence[Path]]) -> list[Path]:
    """The records of all one study's claims, figures and tables."""
    return [path for kind in ("claims", *FORMATS) for path in study_files(study, inputs[kind])]


def read_part(study: Mapping[str, str], inputs: Mapping[str, Sequence[Path]]) -> Part:
    """Read the rows, figures and tables of the study that `study` describes.

    `inputs` has the `claims`, `figures` and `tables` of any studies.
    """
    name = study["name"]
    rows = read_record(study_files(name, inputs["claims"])[0])[0]["rows"]
    if study["repeats"]:  # with only some kinds of network
        rows = [row for row in rows if row["networks"]]
    items = {
        kind: [
            read_record(path)[0] | {"name": path.stem, "formats": formats}
            for path in study_files(name, inputs[kind])
        ]
        for kind, formats in FORMATS.items()
    }
    return {**study, "rows": rows, **items}


def readings_of(parts: Sequence[Part], published: Sequence[Line] = ()) -> list[Line]:
    """A line for each claim of the papers among the parts. Any part that repeats one of them counts too."""
    papers = [part["name"] for part in parts if not part["question"]]
    counted = [part for part in parts if part["name"] in papers or part["repeats"] in papers]
    return read_claims((row for part in counted for row in part["rows"]), published)


def published_lines(scale: str) -> list[Line]:
    """The readings that a run shows where it can give none of its own. The smoke scale shows nothing."""
    return [] if scale == "smoke" else read_record(PUBLISHED_VERDICTS)[0]["rows"]


def answers_of(parts: Iterable[Part]) -> list[Answer]:
    """What each experiment among the parts found. A part that repeats a paper is no experiment."""
    experiments = [part for part in parts if part["question"] and part["rows"] and not part["repeats"]]
    return [Answer(part["name"], part["title"], part["question"], part["rows"]) for part in experiments]


def repeated_rows(part: Part, parts: Iterable[Part]) -> dict[str, Row]:
    """By id, the rows of the study that this one repeats, or that repeats it."""
    others = [
        other for other in parts if other["name"] == part["repeats"] or other["repeats"] == part["name"]
    ]
    return {row["id"]: row | {"anchor": anchor(row, other)} for other in others for row in other["rows"]}


def anchor(row: Row, part: Part) -> str:
    """A row's anchor on the page. A repeated row shares its id, so its anchor names its study too."""
    return f"{part['name']}-{row['id']}" if part["repeats"] else row["id"]


def claim_id(row: Row) -> str:
    return row["id"].split(".")[0]


def claim_sentence(row: Row) -> str:
    """What the row's claim says."""
    says = row["says"].rstrip(".")
    return f"{says[:1].upper()}{says[1:]}."


def format_measure(row: Row) -> str:
    """A row's number, with its interval if it has one."""
    return "" if row["measured"] is None else f"{Estimate(row['measured'], row['low'], row['high']):.4g}"


def describe_basis(row: Row) -> str:
    """What the number rests on."""
    count = row["networks"]
    networks = f"{count} {'network' if count == 1 else 'networks'}" if count else ""
    return "; ".join(filter(None, [networks, row["recipe"]]))


def describe_papers_number(line: Row) -> str:
    """Say whether the paper's number lies where one more of our networks would, and how far off we are."""
    if line["paper_predicted"] is None:
        return ""
    where = "bettered by" if line["paper_bettered"] else "within" if line["paper_predicted"] else "outside"
    whose = "the published" if line["read_by"] == PUBLISHED else "our"
    miss = float(f"{abs(line['paper_miss']):.2g}")
    side = "lower" if line["paper_miss"] < 0 else "higher"
    return f"{where} {whose} range; {whose} mean is {miss:g} {side}"


def describe_published(line: Row) -> str:
    """The published number of a line that has the published reading, with its range for one network."""
    if line["published"] is None:
        return ""
    mean, low, high = (line[name] for name in ("published", "published_low", "published_high"))
    return f"{mean:.4g}" if low is None else f"{mean:.4g}, and {low:.4g} to {high:.4g} for one network"
