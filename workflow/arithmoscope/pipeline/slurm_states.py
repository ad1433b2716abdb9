"""Wrappers of `sacct` and `squeue` that tell Snakemake's SLURM executor when a job has ended.

Version 2.8 of the executor waits for ever on sacct's "CANCELLED by 1000", on a PREEMPTED job that is not
requeued, and on a job that squeue has forgotten. The wrappers run this file as a script, without our package.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

POLLS = 3  # in a row, in which a job is missing or PREEMPTED before scontrol is asked about it
STATUS_FORMATS = {"sacct": "--format=JobIdRaw,State", "squeue": "--format=%i|%T"}  # mark the executor's polls
FINAL = {"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "TIMEOUT"}
WRAPPER = """\
#!/bin/sh
case " $* " in *{status_format}*" --name "*) exec {script} {program} "$@" ;; esac
exec {program} "$@"
"""


def watch_for_ended_jobs(folder: Path) -> None:
    """Write the wrappers into `folder` and put it first on PATH, unless it is there or SLURM is not."""
    folder = folder.absolute()
    if str(folder) in os.get_exec_path() or not shutil.which("sbatch"):
        return
    folder.mkdir(parents=True, exist_ok=True)
    script = shlex.join([sys.executable, "-I", "-S", __file__, str(folder)])
    for name, status_format in STATUS_FORMATS.items():
        program = shutil.which(name)
        if program is None:
            (folder / name).unlink(missing_ok=True)
            continue
        text = WRAPPER.format(
            status_format=shlex.quote(status_format), script=script, program=shlex.quote(program)
        )
        _write(folder / name, text, mode=0o755)
    os.environ["PATH"] = os.pathsep.join([str(folder), *os.get_exec_path()])


def _answer_poll(folder: Path, command: list[str]) -> None:
    """Run the executor's status query, and print its answer in words that the executor acts on."""
    poll = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if poll.returncode != 0:
        sys.exit(poll.returncode)
    states = _parse(poll.stdout)
    run_name = command[command.index("--name") + 1]
    memory = folder / f"{run_name}.json"
    doubts: dict[str, int] = {}  # for each job, the polls in a row that have shown it missing or preempted
    ended: dict[str, str] = {}
    if memory.exists():
        doubts, ended = json.loads(memory.read_text())

    accounted: dict[str, str] = {}
    if STATUS_FORMATS["squeue"] in command:  # Accounting also has the jobs that came and went between polls.
        query = ("-XnP", "--format=JobID,State", "--starttime=now-2days", "--endtime=now", "--name", run_name)
        accounted = _parse(_ask("sacct", *query))
        states = dict.fromkeys([*doubts, *accounted], "MISSING") | states

    for job, state in states.items():
        if state not in ("MISSING", "PREEMPTED"):
            doubts[job] = 0
            ended.pop(job, None)
            continue
        doubts[job] = doubts.get(job, 0) + 1
        if doubts[job] >= POLLS and job not in ended and _has_ended(job):
            ended[job] = _final_state(accounted.get(job, state))
    _write(memory, json.dumps([doubts, ended]))

    for job, state in (states | ended).items():
        if state != "MISSING":
            print(f"{job}|{state}")


def _has_ended(job: str) -> bool:
    """Whether the controller has forgotten the job, or has left it preempted. A requeued job is PENDING."""
    answer = _ask("scontrol", "show", "job", job)
    return "Invalid job id" in answer or "JobState=PREEMPTED" in answer


def _final_state(last_state: str) -> str:
    """The executor's word for how a job ended. For an UNKNOWN one, Snakemake looks for the outputs."""
    if last_state == "PREEMPTED":
        return "CANCELLED"
    return last_state if last_state in FINAL else "UNKNOWN"


def _parse(answer: str) -> dict[str, str]:
    """The first word of each job's state, from lines such as "12|CANCELLED by 1000"."""
    rows = [line.split()[0].split("|") for line in answer.splitlines() if "|" in line]
    return {row[0]: row[1] for row in rows if len(row) == 2}


def _ask(*command: str) -> str:
    """All that a program prints, or nothing if it is absent or slow: the executor gives a poll a minute."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=20)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout + done.stderr


def _write(path: Path, text: str, mode: int = 0o644) -> None:
    """Replace a file in one step, since another process may be reading it."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    partial.write_text(text)
    partial.chmod(mode)
    partial.replace(path)


if __name__ == "__main__":
    _answer_poll(Path(sys.argv[1]), sys.argv[2:])
