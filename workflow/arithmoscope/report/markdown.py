"""The published pages: the scoreboard, and a page for each study."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from arithmoscope.claims.readings import READINGS, claims_by_reading
from arithmoscope.report.methods import slug
from arithmoscope.report.parts import (
    VERDICTS,
    Part,
    Row,
    claim_id,
    claim_sentence,
    describe_basis,
    format_measure,
    readings_of,
    repeated_rows,
)
from arithmoscope.report.tables import escape_markdown, markdown_table

MARK = "<!-- Written by `snakemake publish`. Edits are lost. -->"

Methods = Mapping[str, str]  # a link for each claim


def index(parts: Sequence[Part], manual: str = "") -> str:
    """A line for each claim of the papers, however many rows it has. `manual` leads to its folder."""
    papers = [part for part in parts if not part["question"]]
    counts = Counter(row["verdict"] for part in papers for row in part["rows"])
    key = [
        [verdict, str(counts[verdict]), meaning] for verdict, meaning in VERDICTS.items() if counts[verdict]
    ]
    blocks = [MARK, "# Results"]
    read = {line["id"]: line["reading"] for line in readings_of(parts)}
    if read:
        blocks += [
            "Each claim has one reading. [verdicts.csv](verdicts.csv) gives the number that it rests on.",
            readings_table(readings_of(parts)),
        ]
    if unsettled := [[line["id"], line["settled"]] for line in readings_of(parts) if line["settled"]]:
        blocks.append(markdown_table([["Unsettled", "What it would take"], *unsettled]))
    if papers:
        blocks += [
            "A claim has a row for each of its parts. [claims.csv](claims.csv) has them all."
            + f" [Verdicts]({manual}/verdicts.md) discusses the project's own runs." * bool(manual),
            markdown_table([["Verdict", "Rows", "Meaning"], *key]),
        ]
    for part in papers:
        other = repeated_rows(part, parts)
        repeats = [one["title"] for one in parts if one["repeats"] == part["name"]]
        lines = [["Claim", "The paper says", "Reading", "Rows", *repeats[: bool(other)]]]
        for name, rows in _by_claim(part["rows"]).items():
            again = [_tally(other[row["id"]] for row in rows if row["id"] in other)] * bool(other)
            lines.append(
                [
                    f"[{name}]({part['name']}.md#{slug(name)})",
                    escape_markdown(claim_sentence(rows[0])),
                    read.get(name, "–"),
                    _tally(rows),
                    *again,
                ]
            )
        blocks += [f"## [{part['title']}]({part['name']}.md)", markdown_table(lines)]
    if asked := [part for part in parts if part["question"]]:
        lines = [
            [f"[{part['title']}]({part['name']}.md)", part["question"], _tally(part["rows"])]
            for part in asked
        ]
        blocks += ["## Past the papers", markdown_table([["Experiment", "Question", "Rows"], *lines])]
    return _join_blocks(blocks)


def readings_table(lines: Iterable[Row]) -> str:
    """Which claims have each reading, with a star on those where it is provisional."""
    cells = [["Reading", "Claims", "Which", "Meaning"]]
    for reading, own in claims_by_reading(lines).items():
        names = ", ".join(line["id"] + "\\*" * (line["reading"] != reading) for line in own)
        cells.append([reading, str(len(own)), names, READINGS[reading]])
    starred = any("*" in line[2] for line in cells)
    return (
        markdown_table(cells) + "\n\\* Provisional: it rests on too few networks for an interval.\n" * starred
    )


def page(part: Part, parts: Sequence[Part], methods: Methods) -> str:
    name, other = part["name"], repeated_rows(part, parts)
    blocks = [MARK, f"# {part['title']}", part["question"], *_origin(part), "## Claims" * bool(part["rows"])]
    for claim, rows in _by_claim(part["rows"], whole=bool(part["question"]) and not part["repeats"]).items():
        blocks += [f"### {claim}", _claim_with_links(part, rows[0], methods), *_claim(rows, other)]
    for item in part["figures"]:
        image = f"![{escape_markdown(item['title'])}]({name}/{item['name']}.png)"
        blocks += [f"## {item['title']}", image, escape_markdown(item["caption"])]
    for item in part["tables"]:
        cells = [[*map(escape_markdown, line)] for line in item["cells"]]
        blocks += [f"## {item['title']}", markdown_table(cells), escape_markdown(item["caption"])]
    return _join_blocks(blocks)


def _origin(part: Part) -> Iterator[str]:
    origin = part["origin"]
    if origin["scale"] == "smoke":
        yield "**This page shows nothing.** The smoke scale only checks that every step runs."
    lines = [
        ["Scale", f"`{origin['scale']}`; [every setting and library version]({part['name']}/run.json)"],
        [
            "Code",
            origin["commit"]
            + "; some networks are from earlier code, by `arithmoscope keep`" * origin["kept"]
            + f"; [what trained each network]({part['name']}/networks.csv)"
            * origin.get("lists_networks", False),
        ],
        ["Hardware", origin["hardware"] + "; trained on a GPU" * origin["gpu"]],
    ]
    if mixed := origin.get("mixed_libraries"):  # a page from format version 1 does not say
        lines.append(["Libraries", f"more than one version: {escape_markdown(mixed)}"])
    yield markdown_table([["Made with", ""], *lines])


def _claim_with_links(part: Part, row: Row, methods: Methods) -> str:
    shown = {item["name"]: item["title"] for item in part["figures"] + part["tables"]}
    links = []
    if title := shown.get(row["evidence"]):
        links.append(f"[{escape_markdown(title)}](#{slug(title)})")
    if method := methods.get(claim_id(row)):
        links.append(f"[method and control]({method})")
    return f"{escape_markdown(claim_sentence(row))} {' · '.join(links)}".strip()


def _claim(rows: Sequence[Row], other: Mapping[str, Row]) -> Iterator[str]:
    """What all the rows have in common is said once, below them."""
    notes = {row["note"] for row in rows}
    lines = []
    for row in rows:
        again = other.get(row["id"])
        cells = {
            "Row": row["id"],
            "Measure and criterion": row["test"],
            "Paper": row["paper"],
            "Measured": format_measure(row),
            "Verdict": row["verdict"],
            "On": describe_basis(row),
            "Beside it": f"{format_measure(again)}, {again['verdict']} ({describe_basis(again)})"
            if again
            else "",
            "Control": row["control"],
            "Note": row["note"] * (len(notes) > 1),
        }
        lines.append(cells)
    columns = [column for column in lines[0] if any(line[column] for line in lines)]
    yield markdown_table(
        [columns, *([escape_markdown(line[column]) for column in columns] for line in lines)]
    )
    yield escape_markdown(notes.pop()) if len(notes) == 1 else ""


def _by_claim(rows: Iterable[Row], whole: bool = False) -> dict[str, list[Row]]:
    """An experiment's claims have ids of two parts, such as E1.circuit."""
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        grouped.setdefault(".".join(row["id"].split(".")[: 1 + whole]), []).append(row)
    return grouped


def _tally(rows: Iterable[Row]) -> str:
    counts = Counter(row["verdict"] for row in rows)
    return ", ".join(f"{verdict} ×{counts[verdict]}" for verdict in VERDICTS if counts[verdict])


def _join_blocks(blocks: Iterable[str]) -> str:
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"
