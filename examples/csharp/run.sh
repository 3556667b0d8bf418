#!/bin/sh
# Compiles the game into this worker's scratch folder, and runs it on Mono. A project with a build of its own
# names the result in experiment.json instead: "command": ["mono", "Game.exe"].
set -e
mcs -optimize -r:System.Runtime.Serialization -out:"$PLAYFARM_SCRATCH/Pig.exe" Pig.cs PlayfarmAdapter.cs
exec mono "$PLAYFARM_SCRATCH/Pig.exe"
