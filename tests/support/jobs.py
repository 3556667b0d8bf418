"""Runs that go on in the background while a test does things to them."""

import json
import os
import signal
import sqlite3
import subprocess
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Callable, Sequence

from harness import PLAYFARM, Case, Json, without_timing


def sleepy_config(seconds: float, generations: int = 10, population: int = 8, games: int = 4) -> Json:
    """A search whose games sleep, so that it lasts as long on a busy machine as on an idle one."""
    return {
        "game": {"name": "synthetic", "parameters": 6, "scenarios": 2, "seconds": seconds},
        "terms": {"score": {"metrics": "*.score"}},
        "search": {"method": "ga", "population": population, "generations": generations, "games": games},
        "measure": {"games": 20},
    }


def wait_for(condition: Callable[[], object], what: str, seconds: float = 90, interval: float = 0.02) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(interval)


def rows(database: Path, sql: str) -> list[Any]:
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        return connection.execute(sql).fetchall()


def saved_games(database: Path) -> int:
    try:
        return int(rows(database, "SELECT total(games + partial_games) FROM raw_runs")[0][0])
    except sqlite3.OperationalError:  # no tables yet
        return 0


def whole_log(database: Path) -> list[Any]:
    """Everything in a database that must not depend on how the run went."""
    return [rows(database, sql) for sql in (
        "SELECT * FROM raw_trials", "SELECT * FROM raw_measurements", "SELECT * FROM raw_summaries",
        "SELECT run, generation, games_so_far, best_trial, mean_fitness FROM raw_generations")]


class Job:
    """One command and every process that it starts, which are known by a mark in their environment."""

    def __init__(self, folder: Path, *arguments: object, launcher: Sequence[str] = ()) -> None:
        self.mark = uuid.uuid4().hex
        self.output, self.errors = folder / f"{self.mark}.out", folder / f"{self.mark}.err"
        with self.output.open("wb") as output, self.errors.open("wb") as errors:
            self.process = subprocess.Popen(
                [*launcher, str(PLAYFARM), *map(str, arguments)], cwd=folder, stdin=subprocess.DEVNULL,
                stdout=output, stderr=errors, env={**os.environ, "TEST_JOB": self.mark}, start_new_session=True)

    def processes(self) -> dict[int, int | None]:
        """Each living process's rank, if it has one."""
        found: dict[int, int | None] = {}
        for entry in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                variables = (entry / "environ").read_bytes().split(b"\0")
                if f"TEST_JOB={self.mark}".encode() in variables:
                    ranks = [int(text.split(b"=")[1]) for text in variables if text.startswith(b"PMIX_RANK=")]
                    found[int(entry.name)] = ranks[0] if ranks else None
        return found

    def signal_rank(self, rank: int, number: int) -> None:
        for pid, its_rank in self.processes().items():
            if its_rank == rank:
                with suppress(ProcessLookupError):
                    os.kill(pid, number)

    def kill(self) -> None:
        for pid in self.processes():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()

    def finish(self) -> int:
        """The exit status, once nothing of the job is left."""
        status = self.process.wait(180)
        wait_for(lambda: not self.processes(), "the job's other processes to end", 45)
        return status

    def wait_until_running(self) -> None:
        wait_for(lambda: " worker" in self.said(), "the run to start")

    def said(self) -> str:
        return self.errors.read_text(encoding="utf-8", errors="replace")

    def result(self) -> Json:
        result: Json = without_timing(json.loads(self.output.read_bytes()))
        return result


class JobCase(Case):
    """A test of one config, whose runs go into `self.database`."""

    def use(self, config: Json) -> None:
        self.config = self.write("config.json", config)
        self.database = self.folder / "run.db"
        (self.folder / "calm.db").unlink(missing_ok=True)
        # The synthetic game's results do not depend on how long it sleeps.
        self.expected = without_timing(
            self.result("run", self.config, "-j", 1, "--set", "game.seconds=0", "--db", "calm.db"))

    def start(self, *arguments: object, launcher: Sequence[str] = ()) -> Job:
        job = Job(self.folder, *arguments, "--json", launcher=launcher)
        self.addCleanup(job.kill)
        return job

    def start_run(self, *options: object, launcher: Sequence[str] = ()) -> Job:
        """Returns once the run has saved some games."""
        job = self.start("run", self.config, "--db", self.database, *options, launcher=launcher)
        wait_for(lambda: self.database.exists() and saved_games(self.database), "the first commit")
        return job

    def assert_undisturbed(self, result: Json) -> None:
        self.assertEqual(without_timing(result), self.expected)
        self.assertEqual(rows(self.database, "PRAGMA integrity_check"), [("ok",)])
        self.assertEqual(whole_log(self.database), whole_log(self.folder / "calm.db"))

    def assert_resumes(self) -> None:
        self.assert_undisturbed(self.result("resume", self.database, "-j", 4))
