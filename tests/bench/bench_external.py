"""The cost of an evaluation with a trivial Python simulator: playfarm, logging to SQLite, beside DEAP with a pool.

Both run a GA over ten integers, with one call of the same function for each evaluation. The cost is
the difference between a long and a short run, which leaves start-up out.
"""

import importlib
import json
import multiprocessing
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any, Callable

from harness import EXIT_SKIPPED, SOURCE, playfarm

GENES, POPULATION, WORKERS = 10, 1000, 2
SHORT, LONG, ROUNDS = 5, 105, 5
PYTHON = os.environ.get("DEAP_PYTHON", "/usr/bin/python3")  # runs both sides
SIMULATOR = """from playfarm_adapter import serve
serve(lambda request, seed: sum(request["parameters"].values()))
"""


def add_up(genes: list[int]) -> tuple[int]:
    return (sum(genes),)


def search_with_deap(generations: int) -> int:
    """DEAP's own OneMax recipe, except that every child is evaluated, as in playfarm."""
    algorithms, base, creator, tools = (importlib.import_module(f"deap.{name}")
                                        for name in ("algorithms", "base", "creator", "tools"))
    creator.create("Fitness", base.Fitness, weights=(1,))
    creator.create("Individual", list, fitness=creator.Fitness)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", add_up)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutUniformInt, low=0, up=100, indpb=0.05)
    toolbox.register("select", tools.selTournament, tournsize=3)
    population = [creator.Individual(random.choices(range(101), k=GENES)) for _ in range(POPULATION)]
    with multiprocessing.get_context("fork").Pool(WORKERS) as pool:
        toolbox.register("map", pool.map)
        _, log = algorithms.eaSimple(population, toolbox, cxpb=1, mutpb=0.2, ngen=generations - 1, verbose=False)
    return sum(log.select("nevals"))


def run_deap(generations: int) -> int:
    return int(subprocess.run([PYTHON, __file__, str(generations)], check=True, capture_output=True).stdout)


def run_playfarm(workers: int, generations: int) -> int:
    parameters = {f"x{i}": {"type": "integer", "original": 0, "range": [0, 100]} for i in range(GENES)}
    config: dict[str, Any] = {
        "game": {"name": "external", "command": [PYTHON, "simulator.py"], "parameters": parameters,
                 "numbers": {"sum": {}}},
        "terms": {"sum": {"metrics": "*.sum"}}, "measure": {"games": 2},
        "search": {"method": "ga", "population": POPULATION, "generations": generations, "games": 1}}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(SOURCE / "examples" / "python" / "playfarm_adapter.py", folder)
        (folder / "simulator.py").write_text(SIMULATOR)
        (folder / "experiment.json").write_text(json.dumps(config))
        run = playfarm("run", "experiment.json", "-j", workers, "--json", folder=folder)
        return int(json.loads(run.stdout)["games"])


def totals(run: Callable[[int], int], generations: int) -> tuple[int, float, float]:
    """Evaluations, wall seconds, and the CPU seconds of all processes."""
    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    wall, cpu = time.monotonic(), cpu_seconds()
    return run(generations), time.monotonic() - wall, cpu_seconds() - cpu


def microseconds_each(run: Callable[[int], int]) -> tuple[float, float]:
    count, wall, cpu = (long - short for short, long in zip(totals(run, SHORT), totals(run, LONG)))
    return wall / count * 1e6, cpu / count * 1e6


def main() -> int:
    if subprocess.run([PYTHON, "-c", "import deap"], capture_output=True, check=False).returncode:
        print(f"{PYTHON} lacks DEAP; install python3-deap, or set DEAP_PYTHON to another interpreter")
        return EXIT_SKIPPED
    sides: dict[str, Callable[[int], int]] = {
        f"DEAP, pool of {WORKERS}": run_deap, f"playfarm -j {WORKERS}": partial(run_playfarm, WORKERS),
        "playfarm -j 1": partial(run_playfarm, 1)}
    rounds = [[microseconds_each(run) for run in sides.values()] for _ in range(ROUNDS)]
    medians = [[statistics.median(column) for column in zip(*side)] for side in zip(*rounds)]
    deap_wall, deap_cpu = medians[0]
    print(f"microseconds an evaluation and share of DEAP's, median of {ROUNDS}; the target is half of its wall time")
    for name, (wall, cpu) in zip(sides, medians):
        print(f"{name:16} wall {wall:5.1f} ({wall / deap_wall:.2f})   CPU {cpu:5.1f} ({cpu / deap_cpu:.2f})")
    return int(medians[1][0] > deap_wall / 2)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(search_with_deap(int(sys.argv[1])))
    else:
        sys.exit(main())
