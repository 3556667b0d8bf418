"""Connects a Python game to playfarm. Copy this file beside your game, and call serve(play)."""

import io
import json
import os
import sys
from typing import Any, Callable

Values = dict[str, Any]


def serve(play: Callable[[Values, int], Values]) -> None:
    """Answers playfarm's requests until there are no more.

    play(request, seed) plays one game, drawing all its chance from the seed, and returns what it measured.
    The request holds "parameters", "scenario" and the scenario's "settings". The game may print freely.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # so the log is up to date if the game hangs
    requests = io.BufferedReader(io.FileIO(sys.stdin.fileno()), 1 << 14)
    with open(os.environ.get("PLAYFARM_REPLIES", "/dev/stdout"), "w", encoding="utf-8") as replies:
        # All the requests that are waiting are decoded in one call and answered in one line, which is faster.
        while text := requests.read1():
            text += b"" if text.endswith(b"\n") else requests.readline()
            answers = [{"id": request["id"], "games": [play(request, seed) for seed in request["seeds"]]}
                       for request in json.loads(b"[" + b",".join(text.splitlines()) + b"]")]
            print(json.dumps(answers, default=float), file=replies, flush=True)  # float reads NumPy's numbers
