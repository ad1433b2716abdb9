"""One reading for each claim, from its rows of the scoreboard (docs/readings.md)."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arithmoscope.claims.criterion import NOT_RUN, PROVISIONAL
from arithmoscope.claims.estimate import FEWEST_FOR_INTERVAL
from arithmoscope.claims.search import search_words

Row = Mapping[str, Any]  # the fields of `scoreboard.Row`, as a study's claims.json holds them
Line = dict[str, Any]

COLUMNS = ("id", "study", "claim", "paper", "measured", "low", "high", "networks", "recipe", "reading")
READINGS = {
    "replicates": "The paper's measures meet their criteria, and no control or recipe casts doubt.",
    "depends on recipe": "The measures meet their criteria, but not on networks trained another way.",
    "control matches": "The criteria are met, but show little: a control passes too, or none can fail.",
    "differs": "A measure misses its criterion, perhaps narrowly. The claim's line says by how much.",
    "unsettled": "No measure clearly misses, but an interval straddles a criterion's edge.",
    NOT_RUN: "This run has no networks for it.",
}


def read_claims(rows: Iterable[Row]) -> list[Line]:
    """A line for each claim. A study's own rows come first, then those of any study that repeats them.

    Rows of format version 1 do not say which of them are primary, and give no line.
    """
    by_claim: dict[str, list[Row]] = {}
    for row in rows:
        if "primary" in row:
            by_claim.setdefault(row["id"].split(".")[0], []).append(row)
    return [_line(name, claim_rows) for name, claim_rows in by_claim.items()]


def claims_by_reading(lines: Iterable[Row]) -> dict[str, list[Row]]:
    """The lines with each reading that occurs, provisional or not."""
    all_lines = [*lines]
    grouped = {name: [line for line in all_lines if plain(line["reading"]) == name] for name in READINGS}
    return {name: group for name, group in grouped.items() if group}


def plain(verdict: str) -> str:
    """A verdict or a reading, less the mark that it is provisional."""
    return verdict.removeprefix(PROVISIONAL)


def _line(name: str, rows: Sequence[Row]) -> Line:
    """One claim's line: its reading, why it has it, and the number that this rests on."""
    primary, repeated = _primary_rows(rows)
    reading, deciding, because = _decide(primary, repeated)
    candidates = primary if reading == "depends on recipe" else deciding
    shown = candidates[0] if candidates else rows[0]
    if reading == NOT_RUN:
        because = "" if shown["test"] else shown["note"]
        shown = {**shown, "measured": None, "low": None, "high": None, "networks": 0, "recipe": ""}
    elif not _is_firm(reading, primary, deciding):
        reading = PROVISIONAL + reading
    settled = _settled(deciding) if plain(reading) == "unsettled" else ""
    if settled:
        because += f" {settled}"
    run = {row["twin"] for row in rows if row["verdict"] != NOT_RUN}
    left = {row["twin"] for row in rows if row["primary"] and not row["cannot_fail"]} - run
    if primary and left:
        because += f" {len(left)} more {'was' if len(left) == 1 else 'were'} not run."
    ours = [row for row in rows if not row["primary"] and row["twin"].endswith(".controlled")]
    if plain(reading) != "differs" and (failed := _with_verdict("differs", ours)):
        because += f" With our corrections to the method, {failed[0]['id']} differs."
    says = rows[0]["says"].rstrip(".")
    says = f"{says[:1].upper()}{says[1:]}."
    texts = (row[field] for row in rows for field in ("id", "test", "recipe", "evidence"))
    return {
        **{column: shown[column] for column in ("paper", "measured", "low", "high", "networks", "recipe")},
        "id": name,
        "study": rows[0]["study"],
        "claim": f"{says} {because}".strip(),
        "reading": reading,
        "test": "" if reading == NOT_RUN else shown["test"],
        "says": says,
        "held": len(_with_verdict("holds", primary)),
        "primary_rows": len(primary),
        "not_run": len(left),
        "words": search_words(name, rows[0]["study"], says, reading, *texts),
        "because": because.strip(),
        "settled": settled,
    }


def _primary_rows(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Each of the paper's measures once, on the paper's recipe where that was run; and their other runs.

    Rows that cannot fail count only in a claim that has no others.
    """
    run = [row for row in rows if row["primary"] and row["verdict"] != NOT_RUN]
    twins: dict[str, list[Row]] = {}
    for row in [row for row in run if not row["cannot_fail"]] or run:
        twins.setdefault(row["twin"], []).append(row)
    primary, repeated = [], []
    for runs in twins.values():
        first, *others = sorted(runs, key=lambda row: not row["recipe"].startswith("paper"))
        primary.append(first)
        repeated += [other for other in others if other["recipe"] != first["recipe"]]
    return primary, repeated


def _decide(primary: Sequence[Row], repeated: Sequence[Row]) -> tuple[str, Sequence[Row], str]:
    """The first reading that applies, the rows that make it apply, and a sentence on the first of them."""
    if not primary:
        return NOT_RUN, [], ""
    if differing := _with_verdict("differs", primary):
        count = _count(differing, primary, "differs", "differ")
        return "differs", differing, f"{count}: {_against(differing[0])}."
    if inconclusive := _with_verdict("inconclusive", primary):
        count = _count(inconclusive, primary, "is", "are")
        return "unsettled", inconclusive, f"{count} inconclusive: {_against(inconclusive[0])}."
    if unfailing := [row for row in primary if row["cannot_fail"]]:
        return "control matches", unfailing, f"It cannot fail: {unfailing[0]['cannot_fail']}"
    if matched := [row for row in primary if row["control_passes"]]:
        because = f"{_against(matched[0])}, but so does a control: {matched[0]['matched']}."
        return "control matches", matched, because
    if differing := _with_verdict("differs", repeated):
        other = f"By the other recipe ({differing[0]['recipe']}), {_against(differing[0])}"
        return "depends on recipe", differing, f"{_against(primary[0])}. {other}."
    return "replicates", primary, f"{_count(primary, primary, 'holds', 'hold')}: {_against(primary[0])}."


def _settled(inconclusive: Sequence[Row]) -> str:
    """A sentence on how many networks would settle a claim.

    One row that differs settles it. For it to hold, all must.
    """
    if any("to_settle" not in row for row in inconclusive):  # stored before rows had counts
        return ""
    counts = [row["to_settle"] for row in inconclusive]
    against = [row["to_settle"] for row in inconclusive if row["leans"] == "differs"]
    if against:
        count, way = min(against), "against"
    elif all(counts):
        count, way = max(counts), "for"
    else:
        return "The networks that would settle it cannot be counted from these."
    return f"About {count:,} networks would settle it, {way} the paper, if their mean and spread stayed."


def _is_firm(reading: str, primary: Sequence[Row], deciding: Sequence[Row]) -> bool:
    """Whether a reading rests on intervals, and so is not provisional.

    One firm row can make a claim differ. To say that it holds, all must be firm.
    """
    if reading == "unsettled":
        return deciding[0]["networks"] >= FEWEST_FOR_INTERVAL
    resting_on = deciding[:1] if reading == "differs" else [*primary, deciding[0]]
    return not any(row["verdict"].startswith(PROVISIONAL) for row in resting_on)


def _with_verdict(verdict: str, rows: Iterable[Row]) -> list[Row]:
    """The rows that have a verdict, with the firm ones before the provisional."""
    matching = [row for row in rows if plain(row["verdict"]) == verdict]
    return sorted(matching, key=lambda row: row["verdict"] != verdict)


def _count(counted: Sequence[Row], primary: Sequence[Row], singular: str, plural: str) -> str:
    """Count rows in words, such as `2 of its 3 primary rows differ`."""
    if len(primary) == 1:
        return f"Its one primary row {singular}"
    return f"{len(counted)} of its {len(primary)} primary rows {singular if len(counted) == 1 else plural}"


def _against(row: Row) -> str:
    """A row's number beside its criterion, in words."""
    value = "no value" if row["measured"] is None else f"{row['measured']:.4g}"
    return f"{row['id']} has {value} and needs {row['criterion']}"
