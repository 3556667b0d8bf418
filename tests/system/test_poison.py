"""What takes a while to tell apart: a game that kills its worker, and a game that is merely very long."""

import re
import shlex
import signal

import harness
from harness import mpirun, playfarm
from jobs import JobCase, sleepy_config


class Poison(JobCase):
    def test_all_at_once(self) -> None:
        """These mostly wait, so they wait together."""
        self.use(sleepy_config(0.01))
        crash = ("--set", "game.crash_at_game=17")
        slow = self.start("simulate", self.config, "--games", 1, "--set", "game.seconds=14", "-j", 2)
        poisoned = self.start("run", self.config, *crash, "--db", "poisoned.db", "-j", 12)
        hung = self.start("run", self.config, "--db", "hung.db", launcher=mpirun(4, "--enable-recovery"))
        hung.wait_until_running()
        hung.signal_rank(2, signal.SIGSTOP)
        deserted = self.start_run("-j", 2)
        for rank in (1, 2):
            deserted.signal_rank(rank, signal.SIGKILL)

        self.assertEqual(poisoned.finish(), 1, poisoned.said())
        shown = self.result("show", "poisoned.db")
        self.assertEqual((shown["status"], shown["generations"]), ("failed", 4))
        advice = re.search(r"playfarm simulate CONFIG (.*)", poisoned.said())
        assert advice, poisoned.said()
        playfarm("simulate", self.config, *crash, *shlex.split(advice[1]), status=-signal.SIGKILL)

        self.assertEqual(deserted.finish(), 1, deserted.said())
        self.assertIn("no worker is left", deserted.said())
        self.assert_resumes()

        hung.finish()  # left alone, mpirun would wait for the stopped rank for ever
        self.assertEqual(hung.result(), self.expected)

        self.assertEqual(slow.finish(), 0, slow.said())
        self.assertEqual(slow.result()["games"], 2)


harness.main()
