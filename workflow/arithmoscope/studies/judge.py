"""One study's claims, judged."""

from collections.abc import Iterable, Mapping
from types import ModuleType

import xarray as xr

from arithmoscope.claims.claim import Claim, NotRun
from arithmoscope.claims.failures import failure_note
from arithmoscope.claims.scoreboard import Row, in_order, not_run, rows
from arithmoscope.studies.calls import without_networks


def judge_claims(
    modules: Iterable[ModuleType], datasets: Mapping[str, xr.Dataset], study: str, verdicts: bool
) -> list[Row]:
    """The rows of every claim that the modules declare. Without `verdicts`, each is marked as not run."""
    claims = [item for module in modules for item in vars(module).values() if isinstance(item, Claim)]
    board = []
    for claim in dict.fromkeys(claims):
        read = {name: datasets[name] for name in claim.reads}
        try:
            if lacking := without_networks(read):
                raise NotRun(failure_note(datasets[lacking[0]]))
            board += rows(claim, [*claim.judge(*read.values())], study, verdicts)
        except NotRun as why:
            board.append(not_run(claim, study, str(why)))
    return in_order(board)
