"""NSGA-II's hypervolume beside that of DEAP's, at equal evaluations. Needs DEAP (Debian: python3-deap)."""

import importlib
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import EXIT_SKIPPED, playfarm

POPULATION = 100
EVALUATIONS = (10_000, 25_000)
SEEDS = (1, 2, 3)
PROBLEMS = {"zdt1": (30, 2), "zdt2": (30, 2), "zdt3": (30, 2), "dtlz2": (12, 3)}  # parameters, objectives
SYSTEM_PYTHON = "/usr/bin/python3"

Front = list[list[float]]


def deap(module: str) -> Any:
    return importlib.import_module(f"deap.{module}")


def hypervolume(front: Front) -> float:
    """Against a reference point of 1.1 in each objective."""
    inside = [point for point in front if max(point) < 1.1]
    return float(deap("tools._hypervolume.hv").hypervolume(inside, [1.1] * len(front[0]))) if inside else 0.0


def our_front(problem: str, seed: int, evaluations: int) -> Front:
    parameters, objectives = PROBLEMS[problem]
    names = ["score", "score2", "score3"][:objectives]
    config = {"game": {"name": "synthetic", "landscape": problem, "parameters": parameters, "noise": 0},
              "terms": {name: {"metrics": f"*.{name}", "scale": -1} for name in names},
              "search": {"method": "nsga2", "population": POPULATION, "games": 1, "picks": POPULATION},
              "seed": seed, "budget": evaluations, "measure": {"games": 2}}
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "front.json").write_text(json.dumps(config))
        run = json.loads(playfarm("run", "front.json", "-j", 1, "--json", folder=Path(folder)).stdout)
    return [[-other["terms"][name]["value"] for name in names] for other in run["others"] if other["role"] == "front"]


def deap_fronts(problem: str, seed: int) -> dict[int, Front]:
    """With the operators and settings of Deb's paper."""
    parameters, objectives = PROBLEMS[problem]
    tools = deap("tools")
    fitness = type("Fitness", (deap("base").Fitness,), {"weights": (-1.0,) * objectives})
    genome: Any = type("Genome", (list,), {})

    def evaluated(values: list[float]) -> Any:
        individual = genome(values)
        individual.fitness = fitness(getattr(deap("benchmarks"), problem)(values, *([3] if objectives == 3 else [])))
        return individual

    random.seed(seed)
    population = tools.selNSGA2([evaluated([random.random() for _ in range(parameters)]) for _ in range(POPULATION)],
                                POPULATION, nd="log")
    fronts = {}
    for spent in range(2 * POPULATION, max(EVALUATIONS) + 1, POPULATION):
        children = [list(parent) for parent in tools.selTournamentDCD(population, POPULATION)]
        for first, second in zip(children[::2], children[1::2]):
            if random.random() <= 0.9:
                tools.cxSimulatedBinaryBounded(first, second, eta=20, low=0, up=1)
        for child in children:
            tools.mutPolynomialBounded(child, eta=20, low=0, up=1, indpb=1 / parameters)
        population = tools.selNSGA2(population + [evaluated(child) for child in children], POPULATION, nd="log")
        fronts[spent] = [list(individual.fitness.values) for individual in population]
    return fronts


def main() -> int:
    try:
        deap("tools")
    except ImportError:
        if sys.executable == SYSTEM_PYTHON or not Path(SYSTEM_PYTHON).exists():
            return EXIT_SKIPPED
        return subprocess.run([SYSTEM_PYTHON, __file__], check=False).returncode
    met = True
    for problem in PROBLEMS:
        fronts = [deap_fronts(problem, seed) for seed in SEEDS]
        for evaluations in EVALUATIONS:
            theirs = statistics.mean(hypervolume(front[evaluations]) for front in fronts)
            ours = statistics.mean(hypervolume(our_front(problem, seed, evaluations)) for seed in SEEDS)
            print(f"{problem:5} {evaluations:6} evaluations: playfarm {ours:.4f}, DEAP {theirs:.4f}", flush=True)
            met &= ours >= 0.99 * theirs
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
