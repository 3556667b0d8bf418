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
    decode, encode = json.JSONDecoder().decode, json.JSONEncoder().encode
    with open(os.environ.get("PLAYFARM_REPLIES", "/dev/stdout"), "ab", buffering=0) as replies:
        for line in sys.stdin.buffer:
            request = decode(line.decode())
            games = [play(request, seed) for seed in request["seeds"]]
            replies.write(f'{{"id": {request["id"]}, "games": {encode(games)}}}\n'.encode())
