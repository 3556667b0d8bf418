"""The Slurm scripts, against a one-node Slurm on the loopback address. It needs root and Debian's slurmctld, slurmd,
slurm-client and munge, and is not part of deploy/test."""

import os
import shutil
import socket
import subprocess
import sys

import harness
from harness import EXIT_SKIPPED, PLAYFARM, SOURCE
from jobs import JobCase, rows, saved_games, sleepy_config, wait_for

SETTINGS = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket,cred_expire=5
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=ALL Default=YES State=UP
"""


class Slurm(JobCase):
    def setUp(self) -> None:
        super().setUp()
        self.folder.chmod(0o755)
        settings = self.write("slurm.conf", SETTINGS.format(host=socket.gethostname(), folder=self.folder))
        self.environment = {
            **os.environ, "SLURM_CONF": str(settings), "PLAYFARM": str(PLAYFARM), "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "MPIRUN_PLAYFARM": str(SOURCE / "deploy" / "mpirun-playfarm"),
            "OMPI_MCA_hwloc_base_binding_policy": "none"}
        self.write("munge.key", os.urandom(32).hex()).chmod(0o600)
        self.serve("munged", "--foreground", "--force", f"--socket={self.folder}/munge.socket",
                   *(f"--{name}-file={self.folder}/munge.{name}" for name in ("key", "pid", "seed")))
        wait_for((self.folder / "munge.socket").exists, "munge")
        self.serve("slurmctld", "-D")
        self.serve("slurmd", "-D")
        wait_for(lambda: "idle" in self.slurm("sinfo", "-h"), "the node")
        self.addCleanup(self.slurm, "scancel", "--user=root")

    def serve(self, *command: str) -> None:
        with (self.folder / f"{command[0]}.log").open("wb") as log:
            server = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)

    def slurm(self, *command: object) -> str:
        return subprocess.run([*map(str, command)], env=self.environment, cwd=self.folder, capture_output=True,
                              text=True, check=False).stdout

    def logs(self) -> str:
        return "".join(path.read_text() for path in self.folder.glob("slurm-*.out"))

    def wait_until_done(self) -> None:
        wait_for(lambda: not self.slurm("squeue", "-h"), "the queue to empty", 300, interval=1)

    def signalled_and_requeued(self, launcher: str) -> None:
        self.use(sleepy_config(0.03))
        self.environment["LAUNCHER"] = launcher
        job = self.slurm("sbatch", "--parsable", "--ntasks", 4, SOURCE / "deploy" / "slurm.sbatch", self.config,
                         "--db", self.database).strip()
        wait_for(lambda: self.database.exists() and saved_games(self.database), "the first commit")
        self.slurm("scancel", "--batch", "--signal=USR1", job)  # what Slurm sends before the time limit
        self.wait_until_done()
        self.assertIn("stopped (User defined signal 1)", self.logs())
        self.assertEqual(self.logs().count("with 3 workers"), 2, self.logs())
        self.assertIn("JobState=COMPLETED", self.slurm("scontrol", "show", "job", job))
        self.assert_undisturbed(self.result("show", self.database))

    def test_with_mpirun(self) -> None:
        self.signalled_and_requeued("mpirun")

    def test_with_srun(self) -> None:
        self.signalled_and_requeued("srun")

    def test_an_array(self) -> None:
        self.use(sleepy_config(0))
        self.slurm("sbatch", "--array", "1-3", "--cpus-per-task", 2, SOURCE / "deploy" / "slurm-array.sbatch",
                   self.config)
        self.wait_until_done()
        databases = sorted(self.folder.glob("playfarm-*.db"))
        self.assertEqual([rows(path, "SELECT seed, status FROM raw_runs") for path in databases],
                         [[(seed, "finished")] for seed in "123"], self.logs())
        self.assertEqual(len(self.result("compare", "--pool", *databases)["groups"][0]["runs"]), 3)


if os.geteuid() != 0 or not shutil.which("slurmctld"):
    sys.exit(EXIT_SKIPPED)
harness.main()
