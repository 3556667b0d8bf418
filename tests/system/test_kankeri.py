"""Kan-keri from the command line: the paper's experiment, and both farm jobs."""

from harness import CONFIGS, Case, main, without_timing

SMALL = ("--set", "game.training=50", "--set", "game.tests=20")


class Farm(Case):
    def test_the_curve_is_the_same_on_any_number_of_workers(self) -> None:
        command = ("simulate", CONFIGS / "kankeri-paper.json", *SMALL, "--games", 6)
        result = self.result(*command, "-j", 1)
        self.assertEqual(without_timing(result), without_timing(self.result(*command, "-j", 2)))
        entries = [result["metrics"][f"learner.entries_b_at_{games}"]["value"] for games in (0, 10, 20, 50)]
        self.assertEqual(entries, sorted(set(entries)))

    def test_camping_fails_on_the_evolved_level(self) -> None:
        result = self.result("simulate", CONFIGS / "kankeri-evolved.json", "--set", "game.tests=100",
                             "--games", 20, "-j", 1)
        self.assertGreater(result["terms"]["learner"]["low"], 0.85)
        self.assertLess(result["terms"]["best_camper"]["high"], 0.6)

    def test_check_warns_of_camping(self) -> None:
        self.assertIn("camper-spin-right wins", self.output("check", CONFIGS / "kankeri-learner.json", *SMALL))
        self.assertNotIn("Camping works", self.output("check", CONFIGS / "kankeri-evolved.json", *SMALL))

    def test_a_level_search_improves_on_the_default(self) -> None:
        run = self.result("run", CONFIGS / "kankeri.json", *SMALL, "--budget", 8000, "--set", "measure.games=150",
                          "-j", 1)
        self.assertGreater(run["improvement"]["low"], 0)

    def test_exported_files_play_the_same_games(self) -> None:
        command = ("simulate", CONFIGS / "kankeri-paper.json", *SMALL, "--games", 3, "-j", 1)
        changes = ("map.can.x=2", "map.oni.dy=-1", "map.player2.y=1", "map.player1.y=6", "map.x5y5=obstacle",
                   "rules.occlusion=true", "learner.discount=0.93")
        stored = self.result(*command, "--db", "k.db", *(f"--param={change}" for change in changes))
        self.output("export", "k.db", "-o", "out")
        again = self.result(*command, "--set", "game.map=out/park.map", "--set", "game.rules=out/rules.json",
                            "--set", "game.learner=out/learner.json")
        self.assertEqual(stored["metrics"], again["metrics"])
        self.output("report", "k.db", "-o", "k.html")
        self.assertIn(">C</text>", (self.folder / "k.html").read_text(encoding="utf-8"))

    def test_replay_tells_the_game_that_was_counted(self) -> None:
        settings = (CONFIGS / "kankeri-paper.json", "--set", "game.training=20", "--set", "game.tests=1")
        metrics = self.result("simulate", *settings, "--games", 1, "-j", 1)["metrics"]
        for oni in ("learner", "random", "camper-spin-left"):
            story = self.output("replay", *settings, "--scenario", oni)
            self.assertEqual(story.count("\nStep "), metrics[f"{oni}.length"]["value"])
            self.assertEqual("Everyone is caught" in story, metrics[f"{oni}.win_rate"]["value"] == 1)

    def test_refuses_a_map_with_a_start_cut_off(self) -> None:
        self.write("island.map", "P#C\n")
        message = self.refusal("simulate", CONFIGS / "kankeri.json", "--set", "game.map=island.map")
        self.assertIn("island.map: a player's start is cut off", message)


if __name__ == "__main__":
    main()
