"""The farm's own cost: the master's time for an individual, how busy workers are kept, scaling and memory."""

import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from harness import CONFIGS, Json, playfarm
from jobs import Job, rows, sleepy_config

TICKS_A_SECOND = 100


class Watched:
    """A finished job, with the CPU time and peak memory that each rank had when last seen."""

    def __init__(self, folder: Path, *arguments: object, interval: float = 0.02) -> None:
        self.cpu_seconds: dict[int, float] = {}
        self.megabytes: dict[int, float] = {}
        start = time.monotonic()
        job = Job(folder, *arguments, "--json")
        time.sleep(0.2)
        ranks = {pid: rank for pid, rank in job.processes().items() if rank is not None} or {job.process.pid: 0}
        while job.process.poll() is None:
            for pid, rank in ranks.items():
                with suppress(OSError, IndexError):
                    peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
                    self.megabytes[rank] = int(peak[0]) / 1024
                    fields = Path(f"/proc/{pid}/stat").read_text().split()
                    self.cpu_seconds[rank] = (int(fields[13]) + int(fields[14])) / TICKS_A_SECOND
            with suppress(subprocess.TimeoutExpired):
                job.process.wait(interval)
        self.seconds = time.monotonic() - start
        assert job.finish() == 0, job.said()
        self.result: Json = json.loads(job.output.read_bytes())


def judge(name: str, value: float, unit: str, met: bool) -> bool:
    print(f"{name}: {value:.2f} {unit}{'' if met else '  MISSES ITS TARGET'}")
    return met


def write(folder: Path, config: Json) -> Path:
    (folder / "bench.db").unlink(missing_ok=True)
    (folder / "bench.json").write_text(json.dumps(config))
    return folder / "bench.json"


def master_cost(folder: Path, population: int, workers: int) -> bool:
    individuals = 1_000_000
    config = sleepy_config(0, individuals // population, population, games=1)
    config["game"].update(parameters=38, scenarios=1)
    run = Watched(folder, "run", write(folder, config), "--db", "bench.db", "-j", workers)
    tenths = rows(folder / "bench.db", "SELECT sum(seconds) FROM raw_generations"
                                       f" GROUP BY (generation - 1) * {population} / {individuals // 10}")
    name = f"population {population}, -j {workers}"
    print(f"{name}: {run.seconds:.2f} s in all; first and last tenth without commits {tenths[0][0]:.2f} s and "
          f"{tenths[-1][0]:.2f} s; master {run.megabytes[0]:.0f} MB")
    return judge(f"{name}: master's CPU", run.cpu_seconds[0], "us an individual", run.cpu_seconds[0] <= 6)


def busy_share(folder: Path) -> bool:
    config = sleepy_config(0.002, generations=10, population=20, games=150)
    config["game"]["cost_spread"] = 10
    run = Watched(folder, "run", write(folder, config), "--db", "bench.db", "-j", 63, interval=1)
    share = run.result["timing"]["busy_share"]
    return judge("64 ranks, population 20: workers busy", 100 * share, "%", share >= 0.9)


def scaling(folder: Path) -> bool:
    command = ("simulate", CONFIGS / "cards.json", "--json")
    seconds = []
    for workers in (1, 2):  # not watched, which would take CPU from the second worker
        start = time.monotonic()
        busy = json.loads(playfarm(*command, "--games", 700_000, "-j", workers).stdout)["timing"]["busy_seconds"]
        seconds.append(time.monotonic() - start)
        print(f"simulate -j {workers}: {seconds[-1]:.2f} s, and {busy:.2f} s in games")
    memory = max(Watched(folder, *command, "--games", 50_000, "-j", 2).megabytes.values())
    return all([judge("-j 2 against -j 1", seconds[0] / seconds[1], "times", seconds[0] >= 1.9 * seconds[1]),
                judge("largest rank", memory, "MB", memory < 50)])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        met = [master_cost(folder, population, workers) for population in (20, 1000) for workers in (1, 2)]
        sys.exit(0 if all([*met, busy_share(folder), scaling(folder)]) else 1)


main()
