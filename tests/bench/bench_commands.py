"""Times every command for every game, in one process and under MPI, on the usual input and on a large one.

The large inputs are generated here from a seed. Name some cases as arguments to time only those. A run's `own` time is
what is left when the games are taken out: the optimiser, the store and the start-up.
"""

import json
import random
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import CONFIGS, SOURCE, playfarm

EFFECTS = ("", "", "play: damage 1 chosen character", "deathrattle: draw 1", "play: heal 2 own hero")
COLUMNS = ("check", "sim 1", "sim 2", "run 1", "own", "run 2", "resume", "show", "report", "query", "export", "explain",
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
    cheap_matches = tuple(f"game.matches.{side}=mcts:3" for side in ("experts.red", "experts.blue", "skill.red"))
    return {
        "cards": Case(CONFIGS / "cards.json", 60000, 4000),
        "cards, sheet": Case(CONFIGS / "cards-fenland.json", 6000, 10),
        "cards, large": Case(CONFIGS / "cards-fenland.json", 12000, 4,
                             (f"game.cards={large_card_sheet(folder)}", "game.rules={}")),
        "tbs": Case(CONFIGS / "tbs.json", 800, 20, cheap_matches),
        "tbs, large": Case(CONFIGS / "tbs.json", 64, 2, (f"game.map={folder}/large.tbsmap", *cheap_matches)),
        "shanghai": Case(CONFIGS / "shanghai.json", 1500, 40),
        "shanghai, large": Case(CONFIGS / "shanghai.json", 60, 2,
                                (f"game.layout={large_layout(folder)}", "game.fillings=2")),
        "algo": Case(CONFIGS / "algo.json", 3000, 100),
        "algo, large": Case(CONFIGS / "algo.json", 1000, 40, ("game.tables.paper.numbers=16",)),
        "kankeri": Case(CONFIGS / "kankeri.json", 2400, 10),
        "kankeri, large": Case(CONFIGS / "kankeri.json", 600, 2, (f"game.map={large_level(folder)}",)),
        "external": Case(SOURCE / "examples" / "python" / "experiment.json", 30000, 1000),
        "synthetic": Case(CONFIGS / "synthetic.json", 120000, 2000),
        "synthetic, 1,000 parameters": Case(CONFIGS / "synthetic.json", 120000, 2000, ("game.parameters=1000",)),
        "synthetic, long": Case(CONFIGS / "synthetic.json", 12000000, 2000),
    }


def time_case(case: Case, folder: Path) -> list[float | None]:
    """The seconds for each of COLUMNS; None where the command had nothing to do, as `explain` without a patch."""
    def timed(*arguments: object, may_refuse: bool = False) -> float | None:
        start = time.monotonic()
        done = playfarm(*arguments, folder=folder, status=None if may_refuse else 0)
        return time.monotonic() - start if done.returncode == 0 else None

    config = [case.config, *(f"--set={setting}" for setting in (*case.settings, f"measure.games={case.games}"))]
    times = [timed("check", *config), *(timed("simulate", *config, "-j", workers) for workers in (1, 2))]
    alone = timed("run", *config, "--budget", case.budget, "-j", 1) or 0
    run = json.loads(playfarm("show", "playfarm.db", "--json", folder=folder).stdout)
    database = "playfarm.db"
    swept = playfarm("query", database, "SELECT name FROM raw_parameters WHERE NOT locked AND low < high LIMIT 1",
                     "--json", folder=folder).stdout
    return [*times, alone, alone - run["timing"]["busy_seconds"],
            timed("run", *config, "--budget", case.budget, "-j", 2),
            timed("resume", database, "--budget", case.budget * 11 // 10),
            timed("show", database), timed("report", database), timed("query", database, "SELECT * FROM generations"),
            timed("export", database, "-o", "exported"), timed("explain", database, "--games", 2, may_refuse=True),
            timed("sweep", database, json.loads(swept)[0]["name"], "--games", 2),
            timed("replay", case.config, *config[1:]), timed("compare", database), timed("rescore", database)]


def main() -> None:
    print("| Seconds |", " | ".join(COLUMNS), "|\n|---" + "|---:" * len(COLUMNS) + "|")
    with tempfile.TemporaryDirectory() as inputs:
        for name, case in cases(Path(inputs)).items():
            if name not in sys.argv[1:] and len(sys.argv) > 1:
                continue
            with tempfile.TemporaryDirectory() as scratch:
                times = time_case(case, Path(scratch))
            print(f"| {name} |", " | ".join("" if t is None else f"{t:.2f}" for t in times), "|", flush=True)


main()
