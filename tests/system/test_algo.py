"""algo from the command line: the puzzle solver, the paper's experiment, and both farm jobs."""

from harness import CONFIGS, Case, main, without_timing

PUZZLE = "B3 W? B4\nB? W1 # black 0 or 1\n"


class Puzzles(Case):
    def test_prints_candidates_and_counts_solutions(self) -> None:
        self.assertEqual(self.output("algo", "solve", self.write("p.txt", PUZZLE)),
                         "row 1, card 2: W3\nrow 2, card 1: B0 50%, B1 50%\n2 solutions\n")

    def test_reads_a_file_as_people_save_it(self) -> None:
        saved = self.write("詰め 1.txt", "\ufeff\r\n b3,\tw? ; b4 \r\n\r\nb? w1")
        self.assertEqual(self.result("algo", "solve", saved),
                         {"solutions": 2, "weakest_engine": None,
                          "cards": [{"row": 1, "position": 2, "odds": {"W3": 1}},
                                    {"row": 2, "position": 1, "odds": {"B0": 0.5, "B1": 0.5}}]})

    def test_grades_the_example(self) -> None:
        result = self.result("algo", "solve", CONFIGS / "algo" / "puzzle.txt")
        self.assertEqual((result["solutions"], result["weakest_engine"]), (1, "support"))

    def test_an_impossible_puzzle_has_no_solution(self) -> None:
        self.assertEqual(self.output("algo", "solve", self.write("p.txt", "B0 W? B1\nW? B2 W1")), "0 solutions\n")

    def test_refuses_a_bad_card(self) -> None:
        self.assertIn('p.txt:2: "W13"', self.refusal("algo", "solve", self.write("p.txt", "B?\nW13")))


class Farm(Case):
    def test_the_papers_tables_add_up_on_any_number_of_workers(self) -> None:
        command = ("simulate", CONFIGS / "algo-paper.json", "--games", 200)
        result = self.result(*command, "-j", 1)
        self.assertEqual(without_timing(result), without_timing(self.result(*command, "-j", 2)))

        def total(metric: str) -> float:
            players = ("random", "lr", "mid", "agent")
            return float(sum(result["metrics"][f"paper.{name}.{metric}"]["value"] for name in players))

        self.assertAlmostEqual(total("win_rate"), 1, places=4)
        self.assertAlmostEqual(total("attacks"), total("attacked"), places=3)
        self.assertAlmostEqual(total("attacks"), total("hits") + total("defended"), places=3)

    def test_the_shipped_player_beats_the_agent(self) -> None:
        player = CONFIGS / "algo" / "tuned.json"
        result = self.result("simulate", CONFIGS / "algo.json", "--set", f"game.players.tuned={player}",
                             "--games", 1000, "-j", 1)
        self.assertGreater(result["metrics"]["paper.lead"]["low"], 0)
        self.assertGreater(result["metrics"]["full.lead"]["low"], 0.05)

    def test_other_rules_make_the_seats_fairer(self) -> None:
        command = ("simulate", CONFIGS / "algo-rules.json", "--games", 1500, "-j", 1)
        changes = ("deal=5", "extra_2=1", "extra_3=1", "stake=drawn", "attacks=2")
        fair = self.result(*command, *(f"--param=rules.{change}" for change in changes))
        self.assertGreater(fair["terms"]["seat_spread"]["low"], self.result(*command)["terms"]["seat_spread"]["high"])

    def test_a_search_finds_a_better_player(self) -> None:
        run = self.result("run", CONFIGS / "algo.json", "--budget", 1600, "--set", "measure.games=150", "-j", 1,
                          "--set", "terms.paper_wins.weight=0", "--set", "scenarios.paper.held_out=true",
                          "--set", 'search={"method": "ga", "population": 10, "games": 40, "initial_mutation": 0.8}')
        self.assertGreater(run["improvement"]["value"], 0)

    def test_exported_files_play_the_same_games(self) -> None:
        command = ("simulate", CONFIGS / "algo.json", "--games", 20, "-j", 1)
        stored = self.result(*command, "--db", "a.db", "--param", "tuned.target_leak=-0.37",
                             "--param", "rules.stake=drawn", "--param", "rules.numbers=13")
        self.output("export", "a.db", "-o", "out")
        again = self.result(*command, "--set", "game.players.tuned=out/player.json",
                            "--set", "game.rules=out/rules.json")
        self.assertEqual(stored["metrics"], again["metrics"])
        self.output("report", "a.db", "-o", "a.html")
        self.assertIn("Seat 4</text>", (self.folder / "a.html").read_text(encoding="utf-8"))

    def test_replay_tells_the_game_that_was_counted(self) -> None:
        story = self.output("replay", CONFIGS / "algo-paper.json")
        metrics = self.result("simulate", CONFIGS / "algo-paper.json", "--games", 1, "-j", 1)["metrics"]
        self.assertEqual(story.count("  calls "), metrics["paper.length"]["value"])
        winner = story.split("The winner is seat ")[1][0]
        self.assertEqual(metrics[f"paper.seat{winner}.win_rate"]["value"], 1)


if __name__ == "__main__":
    main()
