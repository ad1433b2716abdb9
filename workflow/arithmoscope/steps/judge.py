"""One study's claims, judged."""

from dataclasses import asdict

from arithmoscope.claims.claim import Claim
from arithmoscope.claims.failures import failure_note
from arithmoscope.claims.scoreboard import in_order, not_run, rows
from arithmoscope.report.tables import claims_csv
from arithmoscope.steps.reading import empty, read_inputs
from arithmoscope.steps.task import Task
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.records import write_record

CAPTION = (
    "A row for each part of each claim, with its 95% interval over networks, its control and its verdict."
)


def run(task: Task) -> None:
    datasets = read_inputs(task)
    claims = [
        item for role in task.modules for item in vars(task.module(role)).values() if isinstance(item, Claim)
    ]
    study, board = task.settings["study"], []
    for claim in dict.fromkeys(claims):
        if lacking := empty(datasets, claim.reads):
            board.append(not_run(claim, study, failure_note(datasets[lacking[0]])))
        else:
            findings = [*claim.judge(*(datasets[name] for name in claim.reads))]
            board += rows(claim, findings, study, task.settings["verdicts"])
    judged = [asdict(row) for row in in_order(board)]
    write_atomically(task.output(".csv"), claims_csv(judged))
    write_record(task.outputs[0], task.provenance, title="Scoreboard", caption=CAPTION, rows=judged)
