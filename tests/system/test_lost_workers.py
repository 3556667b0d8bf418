"""Workers that die, hang or are slow, and the signals that stop a run."""

import shutil
import signal
import time

import harness
from harness import MPIRUN, PLAYFARM, SOURCE, mpirun, playfarm
from jobs import JobCase, sleepy_config

STOPPED = 3
WRAPPER = str(SOURCE / "deploy" / "mpirun-playfarm")


class LostWorkers(JobCase):
    def setUp(self) -> None:
        super().setUp()
        self.use(sleepy_config(0.006))

    def test_a_killed_and_a_hung_worker_in_a_local_run(self) -> None:
        job = self.start_run("-j", 4)
        job.signal_rank(1, signal.SIGKILL)
        job.signal_rank(2, signal.SIGSTOP)
        self.assertEqual(job.finish(), 0, job.said())
        self.assert_undisturbed(job.result())

    def test_a_late_answer_is_harmless(self) -> None:
        job = self.start_run("-j", 2)
        job.signal_rank(1, signal.SIGSTOP)
        time.sleep(3.6)
        job.signal_rank(1, signal.SIGCONT)
        self.assertEqual(job.finish(), 0, job.said())
        self.assert_undisturbed(job.result())

    def test_a_killed_worker_under_the_cluster_script(self) -> None:
        job = self.start_run(launcher=["env", f"MPIRUN={MPIRUN}", WRAPPER, *mpirun(5)[1:]])
        job.signal_rank(3, signal.SIGKILL)
        self.assertEqual(job.finish(), 0, job.said())
        self.assert_undisturbed(job.result())

    def test_the_cluster_script_passes_on_the_status(self) -> None:
        self.assertIn("missing.json", self.refusal("run", "missing.json", launcher=[WRAPPER, *mpirun(2)[1:]]))

    def test_signals_stop_and_save(self) -> None:
        job = self.start_run("-j", 2)
        for number, workers in ((signal.SIGINT, 1), (signal.SIGTERM, 2), (signal.SIGUSR1, 0)):
            job.process.send_signal(number)
            self.assertEqual(job.finish(), STOPPED, job.said())
            self.assertIn(f"playfarm resume {self.database}", job.said())
            self.assertEqual(self.result("show", self.database)["status"], "stopped")
            if workers:
                job = self.start("resume", self.database, "-j", workers)
                job.wait_until_running()
        self.assert_resumes()

    def test_sigusr1_through_mpirun(self) -> None:
        job = self.start_run(launcher=mpirun(3))
        job.process.send_signal(signal.SIGUSR1)
        self.assertEqual(job.finish(), STOPPED, job.said())
        self.assert_resumes()

    def test_the_time_limit_and_a_requeued_script(self) -> None:
        command = ("run", self.config, "--db", self.database, "--continue")
        stopped = playfarm(*command, "-j", 1, "--time-limit", "0.5s", status=STOPPED)
        self.assertIn("time limit", stopped.stderr)
        for _ in range(2):  # the second time there is nothing left to do
            self.assert_undisturbed(self.result(*command, "-j", 4))

    def test_a_rank_of_another_build(self) -> None:
        other = self.folder / "other"
        shutil.copy(PLAYFARM, other)
        with other.open("ab") as file:
            file.write(b"different")
        done = playfarm("run", self.config, "--db", self.database, ":", "-n", 1, "-x", "ASAN_OPTIONS=detect_leaks=0",
                        other, "run", self.config, launcher=mpirun(2), status=1)
        self.assertIn("rank 2 is a different build", done.stderr)
        self.assertFalse(self.database.exists())


harness.main()
