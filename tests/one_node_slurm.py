"""A real Slurm with accounting and enforced limits on one node, with all its state in one folder."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

ACCOUNT = "arithmetic"
QOS = "quick"  # which the account may ask for; its default is "normal"
SEARCH = f"{os.environ['PATH']}:/usr/sbin:/sbin"

SLURM_CONF = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={d}/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation={d}/state
SlurmdSpoolDir={d}/spool
SlurmctldPidFile={d}/slurmctld.pid
SlurmdPidFile={d}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=task=1
JobAcctGatherParams=OverMemoryKill
MinJobAge=60
EnforcePartLimits=ALL
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePass={d}/munge.socket
AccountingStorageTRES=gres/gpu
AccountingStoreFlags=job_comment
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 NodeHostname=localhost CPUs=2 RealMemory=16000 Gres=gpu:1
PartitionName=other Nodes=localhost Default=YES
PartitionName=cpus Nodes=localhost
PartitionName=gpus Nodes=localhost
PartitionName=short Nodes=localhost MaxTime=5
PartitionName=urgent Nodes=localhost PriorityTier=2
"""
SLURMDBD_CONF = """\
AuthInfo=socket={d}/munge.socket
DbdHost=localhost
DbdAddr=127.0.0.1
SlurmUser=root
PidFile={d}/slurmdbd.pid
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=root
"""


@contextmanager
def one_node_slurm(d):
    """Yields the environment in which sbatch and sacct reach the cluster."""
    needed = ("ip", "munged", "mariadbd", "slurmdbd", "slurmctld", "slurmd", "sbatch")
    missing = [name for name in needed if not shutil.which(name, path=SEARCH)]
    assert not missing, f"Not installed: {missing}. docs/cluster.md lists the packages."
    interfaces = [name for _, name in socket.if_nameindex()]
    assert interfaces == ["lo"], (
        "slurmdbd listens on every interface, so use `make test-slurm`, which leaves one."
    )
    environment = _configure(d)

    def run(*command):
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def must(*command):
        done = run(*command)
        assert done.returncode == 0, done.stdout + done.stderr

    with ExitStack() as stack:

        def start(*command, ready):
            log = stack.enter_context((d / f"{command[0]}.out").open("w"))
            daemon = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            stack.callback(_stop, daemon)
            deadline = time.monotonic() + 90
            while not ready():
                assert daemon.poll() is None and time.monotonic() < deadline, (d / log.name).read_text()  # noqa: PT018
                time.sleep(0.3)

        must("ip", "link", "set", "lo", "up")
        # glibc resolves no IPv4 name while 127.0.0.1 is the only address.
        must("ip", "address", "replace", "127.0.0.2/8", "dev", "lo")
        must("mungekey", "--create", f"--keyfile={d}/munge.key")
        munge = [f"--{name}={d}/munge.{name[:3]}" for name in ("key-file", "pid-file", "seed-file")]
        start(
            "munged",
            "--foreground",
            "--force",
            f"--socket={d}/munge.socket",
            *munge,
            ready=(d / "munge.socket").exists,
        )
        database = ("--no-defaults", "--user=root", f"--datadir={d}/db")
        must("mariadb-install-db", *database, "--skip-test-db")
        serving = (f"--socket={d}/db.socket", "--bind-address=127.0.0.1", "--skip-grant-tables")
        start("mariadbd", *database, *serving, ready=(d / "db.socket").exists)
        start("slurmdbd", "-D", ready=lambda: run("sacctmgr", "list", "cluster").returncode == 0)
        must("sacctmgr", "-i", "add", "cluster", "test")
        must("sacctmgr", "-i", "add", "qos", QOS)
        must("sacctmgr", "-i", "add", "account", ACCOUNT, f"qos=normal,{QOS}", "defaultqos=normal")
        must("sacctmgr", "-i", "add", "user", "root", f"account={ACCOUNT}")
        start("slurmctld", "-D", ready=lambda: run("scontrol", "ping").returncode == 0)
        start("slurmd", "-D", "-N", "localhost", ready=lambda: "idle " in run("sinfo").stdout)
        stack.callback(run, "scancel", "--user=root")
        yield environment


def _configure(d):
    for folder in ("state", "spool", "bin"):
        (d / folder).mkdir()
    (d / "slurm.conf").write_text(SLURM_CONF.format(d=d))
    (d / "slurmdbd.conf").write_text(SLURMDBD_CONF.format(d=d))
    (d / "slurmdbd.conf").chmod(0o600)
    (d / "gres.conf").write_text("Name=gpu File=/dev/null\n")  # a GPU to schedule, not to compute on
    # Snakemake clears SLURM_CONF before the srun inside a job.
    (d / "bin/srun").write_text(f'#!/bin/sh\nSLURM_CONF={d}/slurm.conf exec {shutil.which("srun")} "$@"\n')
    (d / "bin/srun").chmod(0o755)
    return {**os.environ, "PATH": f"{d}/bin:{SEARCH}", "SLURM_CONF": f"{d}/slurm.conf", "USER": "root"}


def _stop(daemon):
    daemon.terminate()
    try:
        daemon.wait(20)
    except subprocess.TimeoutExpired:
        daemon.kill()
