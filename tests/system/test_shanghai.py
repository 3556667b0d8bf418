"""Shanghai from the command line: terminal play, logs and fitting, and deals from search to pack."""

import json
import os
import pty
import subprocess
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from harness import CONFIGS, PLAYFARM, Case, main, without_timing

# Twelve loose tiles, and one stack: tile 14 lies on tile 13, of its own kind.
KINDS = ["C1", "C1", "C1", "C1", "O1", "O1", "O1", "O1", "B1", "B1", "H1", "H1"]
TILES = [[4 * i, 0, 0, kind] for i, kind in enumerate(KINDS)] + [[0, 4, 0, "B1"], [0, 4, 1, "B1"]]
OPENING = "1 2\n3 4\n5 6\n11 12\n"


def play(folder: Path, typed: str, *options: object) -> str:
    command = [str(PLAYFARM), "shanghai", "play", "--log", "log.jsonl", *map(str, options)]
    return subprocess.run(command, cwd=folder, input=typed, capture_output=True, encoding="utf-8", check=True).stdout


class TerminalPlay(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("deal.json", {"tiles": TILES})

    def records(self) -> list[Any]:
        return [json.loads(line) for line in (self.folder / "log.jsonl").read_text("utf-8").splitlines()]

    def test_a_game_is_surveyed_logged_and_charted(self) -> None:
        play(self.folder, OPENING + "9 14\no1, c1\n7 8\n10 13\n4\n\n", "--deal", "deal.json", "--player", "Zoë")
        records = self.records()
        self.assertEqual(records[0], {"player": "Zoë", "source": "synthetic", "tiles": TILES})
        self.assertEqual(records[5:7], [{"move": [9, 14]}, {"ticked": ["C1", "O1"]}])
        self.assertEqual(records[-1], {"outcome": "cleared", "difficulty": 4})
        self.assertEqual(self.result("shanghai", "logs", "log.jsonl")["players"],
                         [{"name": "Zoë", "source": "synthetic", "games": 1, "clear_rate": 1, "hit_rate": 0.5}])
        chart = self.output("shanghai", "logs", "log.jsonl", "--chart", 1)
        self.assertIn("C1  -   ?\nO1  ..--+\nB1  ....x-\n", chart)

    def test_a_lost_game_names_the_move_that_lost_it(self) -> None:
        screen = play(self.folder, "9 10\n" + OPENING + "\n7 8\n", "--deal", "deal.json")
        self.assertIn("Move 1 (B1, tiles 9 and 10) made the game unwinnable", screen)
        self.assertEqual(self.records()[-1], {"outcome": "stuck"})

    def test_slips_are_answered_and_games_add_up(self) -> None:
        screen = play(self.folder, "1\n1 1\n1 99\n9 13\n1 5\n1 2\n", "--deal", "deal.json")
        self.assertEqual(screen.count("Type the numbers"), 3)
        self.assertIn("Tile 13 is not free", screen)
        self.assertIn("different kinds", screen)
        play(self.folder, "q\n", "--layout", "turtle")
        self.assertEqual([next(iter(record)) for record in self.records()],
                         ["player", "move", "outcome", "player", "outcome"])

    def test_the_screen_does_not_show_hidden_faces(self) -> None:
        swapped = [*TILES[:12], [0, 4, 0, "H1"], TILES[13]]
        swapped[10] = [40, 0, 0, "B1"]
        self.write("swapped.json", {"tiles": swapped})
        self.assertEqual(play(self.folder, "q\n", "--deal", "swapped.json").count("H1"), 1)

    def test_a_game_typed_at_a_terminal_is_logged_as_human(self) -> None:
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        os.write(keyboard, b"q\n")
        subprocess.run([PLAYFARM, "shanghai", "play", "--log", "log.jsonl"], cwd=self.folder, stdin=terminal,
                       capture_output=True, check=True)
        self.assertEqual(self.records()[0]["source"], "human")

    def test_a_file_that_is_no_log_is_left_alone(self) -> None:
        before = (self.folder / "deal.json").read_bytes()
        self.assertIn("must name a log", self.refusal("shanghai", "play", "--log", "deal.json"))
        self.assertEqual((self.folder / "deal.json").read_bytes(), before)


class Fitting(Case):
    def test_two_players_constants_are_recovered_and_can_be_played(self) -> None:
        for seed, memory in enumerate(["good", "poor"]):
            self.output("shanghai", "synthesise", "-o", f"{memory}.jsonl", "--memory", memory, "--games", 150,
                        "--seed", seed)
        fits = self.result("shanghai", "fit", "good.jsonl", "poor.jsonl", "--trees", 5, "-o", "models")
        for group, constants in {"good-players": (0.02, 0.01), "poor-players": (0.03, 0.02)}.items():
            found = fits[group]["forgetting"]
            self.assertEqual((found["proactive"], found["retroactive"]), constants)
        model = Path("models", "poor-players-together.json")
        self.assertEqual(json.loads((self.folder / model).read_text())["source"], "synthetic")
        metrics = self.result("simulate", CONFIGS / "shanghai-solvers.json", "-j", 1, "--games", 200,
                              "--set", f"game.memories.ours={model}",
                              "--set", 'game.scenarios=["weak-ours"]')["metrics"]
        self.assertAlmostEqual(metrics["weak-ours.hit_rate"]["value"], 0.5, delta=0.06)

    def test_what_cannot_be_fitted_is_refused(self) -> None:
        self.output("shanghai", "synthesise", "-o", "small.jsonl", "--games", 2)
        self.output("shanghai", "synthesise", "-o", "large.jsonl", "--games", 2, "--layout", "turtle")
        self.assertIn("exists", self.refusal("shanghai", "synthesise", "-o", "small.jsonl"))
        self.assertIn("36", self.refusal("shanghai", "fit", "small.jsonl", "large.jsonl"))
        self.assertIn("no game by Ann", self.refusal("shanghai", "fit", "small.jsonl", "--player", "Ann"))
        self.write("unplayed.jsonl", json.dumps({"player": "a", "source": "synthetic", "tiles": TILES}))
        self.assertIn("nothing to fit", self.refusal("shanghai", "fit", "unplayed.jsonl"))


class OnTheFarm(Case):
    QUICK = ("--budget", 600, "--set", "game.fillings=2", "--set", "measure.games=40")

    def test_a_search_is_the_same_on_two_workers(self) -> None:
        results = [self.result("run", CONFIGS / "shanghai.json", *self.QUICK, "-j", workers, "--db", f"{workers}.db")
                   for workers in (1, 2)]
        self.assertEqual(without_timing(results[0]), without_timing(results[1]))

    def test_a_pack_is_graded_and_its_solutions_clear_it(self) -> None:
        self.output("run", CONFIGS / "shanghai-pack.json", *self.QUICK, "--budget", 1500, "-j", 1)
        self.output("export", "playfarm.db", "-o", "pack")
        entries = json.loads((self.folder / "pack" / "pack.json").read_text())["deals"]
        self.assertGreater(len(entries), 2)
        difficulties = [entry["difficulty"] for entry in entries]
        self.assertEqual(difficulties, sorted(difficulties))
        for entry in entries:
            path = self.folder / "pack" / entry["file"]
            moves = "".join(f"{a} {b}\n" for a, b in json.loads(path.read_text())["solution"])
            self.assertIn("Cleared in 40 moves", play(self.folder, moves, "--deal", path, "--survey-moves", 99))
            picture = ElementTree.parse(path.with_suffix(".svg"))
            self.assertEqual(len(picture.findall(".//{*}rect[@rx]")), 80)
        again = self.result("simulate", CONFIGS / "shanghai-pack.json", *self.QUICK[2:], "-j", 1,
                            "--set", f"game.deal=pack/{entries[0]['file']}")
        self.assertEqual(again["metrics"]["strong-poor.clear_rate"]["value"], entries[0]["clear_rates"]["strong-poor"])

    def test_a_replay_is_the_game_that_was_counted(self) -> None:
        config = CONFIGS / "shanghai.json"
        for game in range(8):
            self.write(f"{game}.jsonl", self.output("replay", config, "--scenario", "strong-poor", "--game", game,
                                                    "--format", "log"))
        logged = self.result("shanghai", "logs", *(f"{game}.jsonl" for game in range(8)))["players"][0]
        counted = self.result("simulate", config, "--games", 8, "-j", 1)["metrics"]
        for rate in ("clear_rate", "hit_rate"):
            self.assertAlmostEqual(logged[rate], counted[f"strong-poor.{rate}"]["value"], places=5)
        self.assertRegex(self.output("replay", config), "Cleared in 40 moves|made the game unwinnable")

    def test_an_unsolvable_deal_is_refused(self) -> None:
        self.write("lost.json", {"tiles": [[0, 0, 0, "C1"], [0, 0, 1, "C1"]]})
        self.write("config.json", {"game": {"name": "shanghai", "deal": "lost.json"}})
        self.assertIn("cannot be cleared", self.refusal("simulate", "config.json", "-j", 1))


if __name__ == "__main__":
    main()
