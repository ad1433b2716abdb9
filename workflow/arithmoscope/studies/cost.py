"""What a job is expected to take."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    """Minutes on one core, peak memory, and the size of the outputs."""

    minutes: float = 0.2
    mem_mb: int = 1000
    disk_mb: float = 0.2

    def __str__(self) -> str:
        hours = self.minutes / 60
        decimals = 2 if hours < 1 else 1
        return (
            f"about {hours:,.{decimals}f} core-hours and {self.disk_mb / 1000:,.2f} GB of disk, "
            f"with up to {self.mem_mb / 1000:,.1f} GB of memory a job"
        )


def total_cost(costs: Sequence[Cost]) -> Cost:
    """Add up jobs that run one after another."""
    return Cost(
        minutes=sum(cost.minutes for cost in costs),
        mem_mb=max(cost.mem_mb for cost in costs),
        disk_mb=sum(cost.disk_mb for cost in costs),
    )
