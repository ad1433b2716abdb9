"""One study's claims, judged."""

from dataclasses import asdict

from arithmoscope.claims.claim import Claim
from arithmoscope.claims.scoreboard import COLUMNS, in_order, rows
from arithmoscope.report.tables import as_csv
from arithmoscope.steps.reading import empty, read_inputs
from arithmoscope.steps.task import Task
from arithmoscope.store.atomic import write_whole
from arithmoscope.store.records import write_record


def run(task: Task) -> None:
    datasets = read_inputs(task)
    claims = [
        item for role in task.modules for item in vars(task.module(role)).values() if isinstance(item, Claim)
    ]
    board = []
    for claim in dict.fromkeys(claims):
        findings = (
            [] if empty(datasets, claim.reads) else claim.judge(*(datasets[name] for name in claim.reads))
        )
        board += rows(claim, list(findings), task.settings["study"], task.settings["verdicts"])
    judged = [asdict(row) for row in in_order(board)]
    write_whole(task.output(".csv"), as_csv([{name: row[name] for name in COLUMNS} for row in judged]))
    write_record(task.outputs[0], task.provenance, rows=judged)
