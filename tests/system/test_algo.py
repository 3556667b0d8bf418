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

    def test_a_rules_search_makes_the_seats_fairer(self) -> None:
        run = self.result("run", CONFIGS / "algo-rules.json", "--budget", 10000, "--set", "measure.games=1000", "-j", 1)
        self.assertGreater(run["improvement"]["low"], 0)


if __name__ == "__main__":
    main()
