"""The published pages: the scoreboard, and a page for each study."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from arithmoscope.claims.lines import claims_by_reading
from arithmoscope.claims.readings import READINGS
from arithmoscope.report.methods import slug
from arithmoscope.report.parts import (
    VERDICTS,
    Part,
    Row,
    claim_id,
    claim_sentence,
    describe_basis,
    describe_papers_number,
    format_measure,
    readings_of,
    repeated_rows,
)
from arithmoscope.report.tables import escape_markdown, markdown_link, markdown_paragraph, markdown_table

MARK = "<!-- Written by `snakemake publish`. Edits are lost. -->"
KEY = (
    "Our number is a mean over networks, with its 95% interval. Where a claim has several conditions, it is "
    "that of one which differs, if any does, or else of the first that has the claim's reading. *Our range* "
    "is where the number of one more network would fall 95% of the time. *First rule* is the reading that "
    "version 0.2.0 published, by a rule that this one replaces and on modular networks that were not trained "
    "as the authors' are."
)

Methods = Mapping[str, str]  # a link for each claim


def index(parts: Sequence[Part], manual: str = "") -> str:
    """The scoreboard, with a line for each claim of the papers. `manual` leads to the manual's folder."""
    papers = [part for part in parts if not part["question"]]
    experiments = [part for part in parts if part["question"]]
    claims = readings_of(parts)
    blocks = [MARK, "# Results"]
    if claims:
        rule = f"[one rule]({manual}/readings.md)" if manual else "one rule"
        blocks += [
            f"Each claim has one reading, by {rule}. [verdicts.csv](verdicts.csv) has these tables, and "
            "[claims.csv](claims.csv) every row that they rest on.",
            readings_table(claims),
            KEY,
        ]
    for part in papers:
        lines = [claim for claim in claims if claim["study"] == part["name"]]
        blocks += [f"## {_link_to(part)}", _claims_table(part, lines)]
    if experiments:
        cells = [
            [_link_to(part), escape_markdown(part["question"]), _tally(part["rows"])] for part in experiments
        ]
        blocks += ["## Past the papers", markdown_table([["Experiment", "Question", "Rows"], *cells])]
    return _join_blocks(blocks)


def _link_to(part: Part) -> str:
    return markdown_link(part["title"], f"{part['name']}.md")


def _claims_table(paper: Part, lines: Sequence[Row]) -> str:
    """A line for each of a paper's claims, with its number and ours."""
    cells = [["Claim", "The paper says", "Reading", "Why", "Its number", "Ours", "First rule"]]
    for line in lines:
        link = f"[{line['id']}]({paper['name']}.md#{slug(line['id'])})"
        papers = line["paper"]
        if beside := describe_papers_number(line):
            papers += f" ({beside})"
        about = "; ".join(filter(None, (line["measure"], describe_basis(line))))
        ours = f"{format_measure(line)} ({about})" if about else ""
        texts = (line["says"], line["reading"], line["because"], papers, ours, line["first_reading"])
        cells.append([link, *map(escape_markdown, texts)])
    return markdown_table(cells)


def readings_table(lines: Iterable[Row]) -> str:
    """How many of each paper's claims have each reading."""
    cells = [["Reading", "Modular addition", "Painting", "Meaning"]]
    for reading, claims in claims_by_reading(lines).items():
        counts = Counter(claim["study"] for claim in claims)
        cells.append([reading, str(counts["modular"]), str(counts["painting"]), READINGS[reading]])
    return markdown_table(cells)


def page(part: Part, parts: Sequence[Part], methods: Methods) -> str:
    """One study's page: what made it, and its claims, figures and tables."""
    name = part["name"]
    repeated = repeated_rows(part, parts)
    blocks = [
        MARK,
        f"# {escape_markdown(part['title'])}",
        markdown_paragraph(part["question"]),
        *_origin(part),
    ]
    if part["rows"]:
        blocks.append("## Claims")
    is_experiment = bool(part["question"]) and not part["repeats"]
    for claim, rows in _by_claim(part["rows"], is_experiment).items():
        blocks += [f"### {claim}", _claim_with_links(part, rows[0], methods), *_claim(rows, repeated)]
    for item in part["figures"]:
        image = "!" + markdown_link(item["title"], f"{name}/{item['name']}.png")
        blocks += _exhibit(item, image)
    for item in part["tables"]:
        cells = [[*map(escape_markdown, line)] for line in item["cells"]]
        blocks += _exhibit(item, markdown_table(cells))
    return _join_blocks(blocks)


def _exhibit(item: Mapping[str, str], content: str) -> list[str]:
    """The blocks of a figure or a table, between its title and its caption."""
    return [f"## {escape_markdown(item['title'])}", content, markdown_paragraph(item["caption"])]


def _origin(part: Part) -> Iterator[str]:
    """The blocks that say at what scale, by what code and on what machine a study was made."""
    origin = part["origin"]
    if origin["scale"] == "smoke":
        yield "**This page shows nothing.** The smoke scale only checks that every step runs."
    code = origin["commit"]
    if origin["kept"]:
        code += "; some networks are from earlier code, by `arithmoscope keep`"
    if origin.get("lists_networks"):
        code += f"; [what trained each network]({part['name']}/networks.csv)"
    hardware = origin["hardware"]
    if origin["gpu"]:
        hardware += "; trained on a GPU"
    lines = [
        ["Scale", f"`{origin['scale']}`; [every setting and library version]({part['name']}/run.json)"],
        ["Code", code],
        ["Hardware", hardware],
    ]
    if mixed := origin.get("mixed_libraries"):  # a page from format version 1 does not say
        lines.append(["Libraries", f"more than one version: {escape_markdown(mixed)}"])
    yield markdown_table([["Made with", ""], *lines])


def _claim_with_links(part: Part, row: Row, methods: Methods) -> str:
    shown = {item["name"]: item["title"] for item in part["figures"] + part["tables"]}
    links = []
    if title := shown.get(row["evidence"]):
        links.append(markdown_link(title, f"#{slug(title)}"))
    if method := methods.get(claim_id(row)):
        links.append(f"[method and control]({method})")
    return f"{escape_markdown(claim_sentence(row))} {' · '.join(links)}".strip()


def _claim(rows: Sequence[Row], repeated: Mapping[str, Row]) -> Iterator[str]:
    """The table of a claim's rows. A note that they all have is said once, below it."""
    notes = {row["note"] for row in rows}
    lines = []
    for row in rows:
        again = repeated.get(row["id"])
        beside = f"{format_measure(again)}, {again['verdict']} ({describe_basis(again)})" if again else ""
        cells = {
            "Row": row["id"],
            "Measure and criterion": row["test"],
            "Paper": row["paper"],
            "Measured": format_measure(row),
            "Judgement": row["verdict"],
            "On": describe_basis(row),
            "Beside it": beside,
            "Control": row["control"],
            "Note": row["note"] if len(notes) > 1 else "",
        }
        lines.append(cells)
    columns = [column for column in lines[0] if any(line[column] for line in lines)]
    body = [[escape_markdown(line[column]) for column in columns] for line in lines]
    yield markdown_table([columns, *body])
    if len(notes) == 1:
        yield escape_markdown(notes.pop())


def _by_claim(rows: Iterable[Row], is_experiment: bool = False) -> dict[str, list[Row]]:
    """Group rows by their claim's id. An experiment's claims have ids of two parts, such as E1.circuit."""
    id_parts = 2 if is_experiment else 1
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        grouped.setdefault(".".join(row["id"].split(".")[:id_parts]), []).append(row)
    return grouped


def _tally(rows: Iterable[Row]) -> str:
    """Count the rows' verdicts, as in `holds ×2, differs ×1`."""
    counts = Counter(row["verdict"] for row in rows)
    return ", ".join(f"{verdict} ×{counts[verdict]}" for verdict in VERDICTS if counts[verdict])


def _join_blocks(blocks: Iterable[str]) -> str:
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"
