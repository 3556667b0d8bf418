"""SIGKILL at random moments. KILLS=200 makes it the long version."""

import os
import random
import signal
import time

import harness
from jobs import Job, JobCase, saved_games, sleepy_config, wait_for

KILLS = int(os.environ.get("KILLS", 8))
VICTIMS = ("master", "worker", "job", "launcher")


def strike(job: Job, victim: str) -> None:
    if victim == "job":
        job.kill()
    elif victim == "launcher":
        job.process.kill()
    else:
        job.signal_rank(0 if victim == "master" else 1, signal.SIGKILL)


class KillAndResume(JobCase):
    def test_random_kills(self) -> None:
        chance = random.Random(int(os.environ.get("SEED", 1)))
        config = sleepy_config(0.0005, generations=40, population=20, games=5)
        self.use(config)
        kills = 0
        while kills < KILLS:
            for _ in range(4):
                job = self.start("run", self.config, "--db", self.database, "--continue", "-j", 3)
                wait_for(lambda: len(job.processes()) > 5 or job.process.poll() is not None, "the ranks")
                time.sleep(chance.uniform(0, 0.7))
                if job.process.poll() is None:
                    strike(job, VICTIMS[kills % len(VICTIMS)])
                    kills += 1
                if job.finish() == 0:
                    break
            self.assert_undisturbed(self.result("run", self.config, "--db", self.database, "--continue", "-j", 4))
            self.database.unlink()

    def test_a_long_generation_keeps_its_games(self) -> None:
        self.use(sleepy_config(0.002, generations=1, population=4, games=250))
        job = self.start_run("-j", 1)
        job.kill()
        shown = self.result("show", self.database)
        self.assertEqual((shown["status"], shown["generations"]), ("interrupted", 0))
        self.assertEqual(shown["games"], saved_games(self.database))
        self.assertGreater(shown["games"], 0)
        self.config.unlink()  # the database is the whole run
        self.assert_resumes()


harness.main()
