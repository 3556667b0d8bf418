"""Evolved Shanghai deals against generate-and-filter: the skill gap on fresh seeds, after equal games."""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from harness import CONFIGS, Json, playfarm

BUDGET = 30000
GAMES_PER_FILTERED_DEAL = 300
SEEDS = range(1, 6)
PLAYERS = ["weak-poor", "strong-good", "strong-poor", "strong-perfect", "greedy-poor"]


def best_deal(config: str, seed: int, *options: str) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        done = playfarm("run", CONFIGS / config, "--json", "-j", 1, "--seed", seed, "--budget", BUDGET,
                        "--set", "measure.games=500", *options, folder=Path(folder))
    best: Json = json.loads(done.stdout)["best"]
    return best


def gaps(label: str, config: str, *options: str) -> list[float]:
    deals = [best_deal(config, seed, *options) for seed in SEEDS]
    found = [float(deal["fitness"]["value"]) for deal in deals]
    print(f"{label}: mean gap {statistics.mean(found):.3f};", *(f"{gap:.3f}" for gap in found))
    for player in PLAYERS:
        rate = statistics.mean(deal["metrics"][f"{player}.clear_rate"]["value"] for deal in deals)
        print(f"  {player:15} clears {rate:.3f}")
    return found


def main() -> None:
    evolved = gaps("evolved", "shanghai.json")
    filtered = gaps("filtered", "shanghai-filter.json",
                    "--set", f"search.population={BUDGET // GAMES_PER_FILTERED_DEAL}")
    sys.exit(statistics.mean(evolved) <= statistics.mean(filtered))


if __name__ == "__main__":
    main()
