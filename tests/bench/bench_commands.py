"""Times every command for every game, in one process and under MPI, on the usual input and on a large one.

The large inputs are generated here from a seed. Name some cases as arguments to time only those. Figures are CPU
seconds in one process, except those marked MPI, which are wall seconds with two workers. `own` is the part of a run
that is not games: the optimiser and the store.
"""

import json
import random
import resource
import signal
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

from harness import CONFIGS, playfarm

MOST_SECONDS = 30  # of CPU for one command, after which its row ends
EFFECTS = ("", "", "play: damage 1 chosen character", "deathrattle: draw 1", "play: heal 2 own hero")
COLUMNS = ("check", "simulate", "MPI", "run", "own", "MPI", "resume", "show", "report", "query", "export", "explain",
           "sweep", "replay", "compare", "rescore")


@dataclass
class Case:
    config: Path
    budget: int
    games: int
    settings: tuple[str, ...] = ()


def large_card_sheet(folder: Path) -> Path:
    """640 cards in 16 decks: 120 pairings."""
    chance = random.Random(1)
    decks = [set(chance.sample(range(640), 15)) for _ in range(16)]
    lines = ["name,type,cost,attack,health,keywords,effects," + ",".join(f"deck: D{i}" for i in range(len(decks)))]
    for card in range(640):
        cost = chance.randint(1, 7)
        attack = max(1, cost + chance.randint(-1, 1))
        lines.append(f"Card {card},minion,{cost},{attack},{max(1, 2 * cost + 1 - attack)},"
                     f"{chance.choice(('', '', '', 'taunt', 'charge'))},{chance.choice(EFFECTS)},"
                     + ",".join("2" if card in deck else "" for deck in decks))
    (folder / "large.csv").write_text("\n".join(lines))
    return folder / "large.csv"


def large_layout(folder: Path) -> Path:
    """A pyramid of 740 tiles."""
    tiles = [f"{2 * (y + level)} {2 * (x + level)} {level}" for level in range(4)
             for y in range(14 - 2 * level) for x in range(20 - 2 * level)]
    (folder / "large.txt").write_text("\n".join(tiles))
    return folder / "large.txt"


def large_level(folder: Path) -> Path:
    chance = random.Random(1)
    rows = [["#" if {x, y} & {0, 31} else "o" if chance.random() < 0.06 else "." for x in range(32)] for y in range(32)]
    rows[1][1], rows[30][30], rows[16][16] = "P", "P", "C"
    (folder / "large.map").write_text("\n".join(map("".join, rows)))
    return folder / "large.map"


def cases(folder: Path) -> dict[str, Case]:
    playfarm("tbs", "generate", "--width", 40, "--height", 40, "--army", "PPURIIA" * 4, "-o", folder / "large.tbsmap")
    playfarm("init", "python", folder / "arena")
    cheap_matches = tuple(f"game.matches.{side}=mcts:3" for side in ("experts.red", "experts.blue", "skill.red"))
    cheap_matches += ("game.matches.casuals.red=flat-mc:6", "game.matches.casuals.blue=flat-mc:6")
    return {
        "cards": Case(CONFIGS / "cards.json", 30000, 2000),
        "cards, sheet": Case(CONFIGS / "cards-fenland.json", 1500, 10),
        "cards, large": Case(CONFIGS / "cards-fenland.json", 6000, 1,
                             (f"game.cards={large_card_sheet(folder)}", "game.rules={}")),
        "tbs": Case(CONFIGS / "tbs.json", 800, 20, cheap_matches),
        "tbs, large": Case(CONFIGS / "tbs.json", 48, 2, (f"game.map={folder}/large.tbsmap", *cheap_matches)),
        "shanghai": Case(CONFIGS / "shanghai.json", 800, 40),
        "shanghai, large": Case(CONFIGS / "shanghai.json", 60, 2,
                                (f"game.layout={large_layout(folder)}", "game.fillings=2")),
        "algo": Case(CONFIGS / "algo.json", 1500, 100),
        "algo, large": Case(CONFIGS / "algo.json", 500, 20, ("game.rules.numbers=16",)),
        "kankeri": Case(CONFIGS / "kankeri.json", 2400, 10),
        "kankeri, large": Case(CONFIGS / "kankeri.json", 600, 2, (f"game.map={large_level(folder)}",)),
        "external": Case(folder / "arena" / "experiment.json", 30000, 1000),
        "synthetic": Case(CONFIGS / "synthetic.json", 120000, 2000),
        "synthetic, 1,000 parameters": Case(CONFIGS / "synthetic.json", 6000, 2000,
                                            ("game.parameters=1000", "search.generations=20")),
        "synthetic, long": Case(CONFIGS / "synthetic.json", 6000000, 2000),
    }


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_case(case: Case, folder: Path) -> Iterator[float]:
    """The seconds for each of COLUMNS."""
    def timed(*arguments: object, workers: int = 1) -> float:
        clock = time.monotonic if workers > 1 else children_seconds
        start = clock()
        done = playfarm(*arguments, "-j", workers, folder=folder, status=None,
                        launcher=("prlimit", f"--cpu={MOST_SECONDS}"))
        if done.returncode == -signal.SIGKILL:
            raise TimeoutError
        assert done.returncode == 0, (arguments, done.stderr)
        return clock() - start

    def answer(sql: str) -> Any:
        return json.loads(playfarm("query", database, sql, "--json", folder=folder).stdout)[0]["answer"]

    database = "playfarm.db"
    config = [case.config, *(f"--set={setting}" for setting in (*case.settings, f"measure.games={case.games}"))]
    yield timed("check", *config)
    yield from (timed("simulate", *config, workers=workers) for workers in (1, 2))
    yield (alone := timed("run", *config, "--budget", case.budget))
    yield alone * (1 - answer("SELECT busy_share AS answer FROM runs"))
    yield timed("run", *config, "--budget", case.budget, workers=2)
    yield timed("resume", database, "--budget", case.budget * 11 // 10)
    yield timed("show", database)
    yield timed("report", database)
    yield timed("query", database, "SELECT * FROM generations")
    yield timed("export", database, "-o", "exported")
    # The best may be the original, which has no change to explain.
    changed = answer("SELECT max(individual) AS answer FROM individuals WHERE run = 2 AND feasible")
    yield timed("explain", database, "--individual", changed, "--games", 1)
    yield timed("sweep", database, answer("SELECT parameter AS answer FROM ranges WHERE NOT locked AND low < high"),
                "--games", 1)
    yield timed("replay", *config)
    yield timed("compare", database)
    yield timed("rescore", database)


def main() -> None:
    print("| Seconds |", " | ".join(COLUMNS), "|\n|---" + "|---:" * len(COLUMNS) + "|")
    with tempfile.TemporaryDirectory() as inputs:
        for name, case in cases(Path(inputs)).items():
            if name not in sys.argv[1:] and len(sys.argv) > 1:
                continue
            print("|", name, end=" |")
            with tempfile.TemporaryDirectory() as scratch:
                try:
                    for seconds in time_case(case, Path(scratch)):
                        print(f" {seconds:.2f}", end=" |", flush=True)
                except TimeoutError:
                    print(f" over {MOST_SECONDS}", end=" |")
            print()


if __name__ == "__main__":
    main()
