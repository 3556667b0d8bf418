"""playfarm init, the examples, and what `meson install` puts in place."""

import json
import re
import shutil
import subprocess
import unittest

from harness import CONFIGS, PLAYFARM, SOURCE, Case, main


class Init(Case):
    def test_every_shipped_config_opens_from_the_files_that_were_written(self) -> None:
        games = re.findall(r"^  (\w+)", self.output("--help").partition("Games:")[2], re.MULTILINE)
        self.assertIn("external", games)
        for name in sorted({*games, *(path.stem for path in CONFIGS.glob("*.json"))}):
            with self.subTest(name):
                self.output("init", name, f"né {name}")
                config = self.folder / f"né {name}" / "experiment.json"
                self.assertTrue((config.parent / json.loads(config.read_text())["$schema"]).is_file())
                # The search's settings are read last, after the game has opened all its files.
                self.assertIn("search.unknown", self.refusal("check", config, "--set", "search.unknown=1"))

    def test_it_replaces_nothing_unasked(self) -> None:
        self.write("mine/arena.py", "my work")
        self.assertIn("arena.py exists", self.refusal("init", "python", "mine"))
        self.assertEqual([path.read_text() for path in (self.folder / "mine").iterdir()], ["my work"])
        self.output("init", "Python", "mine", "--force")
        self.assertIn("serve(play)", (self.folder / "mine" / "arena.py").read_text())
        self.assertIn("csharp", self.refusal("init", "../cards", "other"))
        self.assertFalse((self.folder / "other").exists())

    def test_the_python_example_is_unfair_and_can_be_mended(self) -> None:
        self.output("init", "python", ".")
        run = self.result("run", "experiment.json", "-j", 1, "--budget", 15000, "--set", "measure.games=500")
        self.assertLess(run["original"]["metrics"]["rogue-knight.win_rate"]["high"], 0.2)
        self.assertGreater(run["improvement"]["low"], 30)

    @unittest.skipUnless(shutil.which("mcs"), "Mono is not installed")
    def test_the_csharp_example_runs_on_mono(self) -> None:
        self.output("init", "csharp", ".")
        result = self.result("simulate", "experiment.json", "-j", 1, "--games", 1000, "--param", "head_start=20")
        self.assertLess(result["metrics"]["bold.win_rate"]["high"], 0.45)
        self.assertGreater(result["metrics"]["careful.turns"]["low"], result["metrics"]["bold.turns"]["high"])


class Install(Case):
    def test_an_installation_can_be_moved_and_documents_every_option(self) -> None:
        subprocess.run(["meson", "install", "-C", PLAYFARM.parent, "--no-rebuild", "--quiet", "--destdir", self.folder],
                       check=True)
        [program] = self.folder.glob("**/bin/playfarm")
        [data] = self.folder.glob("**/share/playfarm")
        [page] = self.folder.glob("**/man1/playfarm.1")
        shutil.copy(data / "configs" / "cards.json", data / "configs" / "only-here.json")
        subprocess.run([program, "init", "only-here", self.folder / "mine"], check=True, capture_output=True)
        self.assertEqual((data / "playfarm.schema.json").read_text(), self.output("schema"))
        self.assertTrue((data / "examples" / "csharp" / "PlayfarmAdapter.cs").is_file())
        manual = page.read_text().replace("\\-", "-").replace("\\&", "")
        for command in re.findall(r'^    \{"(\w+)"', (SOURCE / "master/cli/commands.c").read_text(), re.MULTILINE):
            section = manual.partition(f".SS playfarm {command}")[2].partition("\n.S")[0]
            self.assertTrue(section, command)
            for option in re.findall(r"^  (--[\w-]+)", self.output(command, "--help"), re.MULTILINE):
                self.assertIn(option, section)


if __name__ == "__main__":
    main()
