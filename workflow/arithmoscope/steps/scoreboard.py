"""Both studies' claims in one table."""

from arithmoscope.report.tables import claims_csv
from arithmoscope.steps.task import Task
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.records import read_record, write_record


def run(task: Task) -> None:
    rows = [row for path in task.inputs["claims"] for row in read_record(path)[0]["rows"]]
    write_atomically(task.output(".csv"), claims_csv(rows))
    write_record(task.outputs[0], task.provenance, rows=rows)
