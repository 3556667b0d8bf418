"""Readers, other writers, full disks and read-only folders."""

import sqlite3
import time
from contextlib import closing

import harness
from harness import playfarm, without_timing
from jobs import JobCase, rows, sleepy_config, wait_for


class StoreSafety(JobCase):
    def setUp(self) -> None:
        super().setUp()
        self.use(sleepy_config(0.002))

    def test_a_reader_only_delays_the_run(self) -> None:
        job = self.start_run("-j", 1)
        with closing(sqlite3.connect(self.database, timeout=60, isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM raw_trials").fetchall()
            wait_for(lambda: "waiting for another program" in job.said(), "the writer to be blocked")
            self.assertEqual(self.result("show", self.database)["status"], "running")
        self.assertEqual(job.finish(), 0, job.said())
        self.assert_undisturbed(job.result())

    def test_a_second_writer_of_a_run_is_refused(self) -> None:
        self.start_run("-j", 1, "--set", "game.seconds=0.1")
        self.assertIn("already writing run 1", self.refusal("resume", self.database, "-j", 1))

    def test_runs_started_at_once_all_finish(self) -> None:
        jobs = [self.start("run", self.config, "--db", self.database, "-j", 1) for _ in range(5)]
        self.assertEqual([job.finish() for job in jobs], [0] * 5, [job.said() for job in jobs])
        self.assertEqual(sorted(job.result()["run"] for job in jobs), [1, 2, 3, 4, 5])
        for job in jobs:
            self.assertEqual({**job.result(), "run": 1}, self.expected)

    def test_a_full_disk_keeps_earlier_generations(self) -> None:
        self.use(sleepy_config(0.0002, generations=60, population=100, games=1))
        room = (self.folder / "calm.db").stat().st_size * 3 // 4
        done = playfarm("run", self.config, "--db", self.database, "-j", 1, launcher=["prlimit", f"--fsize={room}"],
                        status=1)
        self.assertIn("playfarm resume", done.stderr)
        self.assertGreater(self.result("show", self.database)["generations"], 0)
        self.assert_resumes()

    def test_a_finished_database_is_one_plain_file(self) -> None:
        self.assertEqual([path.name for path in self.folder.glob("calm.db*")], ["calm.db"])
        calm = self.folder / "calm.db"
        self.assertEqual(rows(calm, "SELECT * FROM pragma_journal_mode, pragma_application_id, pragma_user_version"),
                         [("delete", 0x504C4659, 1)])
        before = calm.stat().st_mtime_ns
        time.sleep(0.01)
        self.assertEqual(without_timing(self.result("show", calm)), self.expected)
        self.assertEqual(calm.stat().st_mtime_ns, before)

    def test_changed_rules_refuse_resume_but_not_reading(self) -> None:
        job = self.start_run("-j", 1)
        job.kill()
        with closing(sqlite3.connect(self.database)) as connection, connection:
            connection.execute("UPDATE raw_runs SET rules_version = 0")
        self.assertIn("rules", self.refusal("resume", self.database, "-j", 1))
        self.assertGreater(self.result("show", self.database)["games"], 0)


harness.main()
