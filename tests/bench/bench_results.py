"""Reading a database of a million individuals. Times are CPU seconds, with the file in the page cache."""

import json
import resource
import sys
import tempfile
from math import inf
from pathlib import Path

from harness import playfarm
from jobs import rows
from results import cookbook

CONFIG = {
    "game": {"name": "synthetic", "parameters": 38},
    "terms": {"score": {"metrics": "*.score"}, "small": {"parameters": "*", "shape": "change", "scale": -0.001}},
    # Nobody meets this, so only the best survives a generation, and nearly every trial is a new individual.
    "constraints": {"beyond": {"metrics": "*.score", "at_least": 100}},
    "search": {"method": "ga", "population": 1000, "generations": 1002, "games": 1, "mutation": 0.05},
}


def timed(name: str, limit: float, *arguments: object) -> bool:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    playfarm(*arguments)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(f"{name}: {seconds:.3f} s{'' if seconds < limit else '  MISSES ITS TARGET'}")
    return seconds < limit


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        config, database, page = (Path(scratch) / name for name in ("big.json", "big.db", "big.html"))
        config.write_text(json.dumps(CONFIG))
        playfarm("run", config, "--db", database, "-j", 1)
        individuals, trials = rows(database, "SELECT count(*), sum(trials) FROM individuals")[0]
        print(f"{individuals} individuals, {trials} trials, {database.stat().st_size / 1e6:.0f} MB")
        met = [individuals >= 1_000_000, timed("show", 0.2, "show", database),
               timed("report", 5, "report", database, "-o", page), page.stat().st_size < 5e6]
        print(f"report: {page.stat().st_size / 1e3:.0f} kB")
        for number, sql in enumerate(cookbook(), 1):
            sql = sql.replace("Storm.cost", "x19").replace("ATK-BLK", "s0")
            met.append(timed(f"cookbook {number}", 2, "query", database, sql))
        timed("export", inf, "export", database, "-o", Path(scratch) / "out")
        sys.exit(0 if all(met) else 1)


main()
