"""Prints the man page, made from the program's own --help: man_page.py PLAYFARM"""

import re
import subprocess
import sys

ENDING = """\
.SH EXIT STATUS
0 when done, 2 for bad input, 3 when a signal or the time limit stopped the work, and 1 for any other failure.
.SH ENVIRONMENT
.TP
.B TMPDIR
Where external simulators get their scratch folders.
.TP
.B PLAYFARM_SIMULATOR_FOLDER
Where an external simulator is, if not in the folder that held its config when the run began.
.SH FILES
Under the installation's prefix:
.TP
.I share/playfarm
The configs and examples that \\fBinit\\fP copies, and the JSON Schema of configs.
.TP
.I share/doc/playfarm
The manual. Start with \\fItutorial.md\\fP.
.SH EXAMPLES
.EX
playfarm init cards mine && cd mine
playfarm run experiment.json
playfarm report playfarm.db \\-o report.html
.EE
.SH SEE ALSO
.BR mpirun (1),
.BR sqlite3 (1)"""


def ask(*arguments: str) -> str:
    return subprocess.run([sys.argv[1], *arguments], check=True, capture_output=True, encoding="utf-8").stdout


def roff(text: str) -> str:
    escaped = " ".join(text.split()).replace("\\", "\\e").replace("-", "\\-")
    return "\\&" + re.sub(r"`([^`]*)`", r"\\fB\1\\fP", escaped)


def rows(paragraph: str) -> list[list[str]]:
    """The two columns of each line under a heading."""
    return [re.split(r"\s{2,}", line.strip(), maxsplit=1) for line in paragraph.splitlines()[1:]]


def print_rows(paragraph: str) -> None:
    for name, meaning in rows(paragraph):
        print(f".TP\n.B {roff(name)}\n{roff(meaning)}")


def print_command(usage: str) -> None:
    words = [word for word in usage.split() if re.fullmatch(r"[a-z][a-z-]*", word)]
    synopsis, *paragraphs = ask(*words, "--help").strip().split("\n\n")
    print(f".SS {roff(synopsis.removeprefix('Usage:').replace('[OPTION…]', ''))}")
    for paragraph in paragraphs:
        if paragraph.startswith("Application Options:"):
            print_rows(paragraph)
        elif not paragraph.startswith("Help Options:"):
            print(f".PP\n{roff(paragraph)}")


def main() -> None:
    _, _, commands, games, *notes = ask("--help").strip().split("\n\n")
    print(f'.TH PLAYFARM 1 "" "{ask("--version").strip()}"')
    print(".SH NAME\nplayfarm \\- balance games by playing them")
    print(".SH SYNOPSIS\n.B playfarm\n.I COMMAND\n.RI [ OPTION ...]")
    print(".SH DESCRIPTION")
    print("A config names the numbers of a game that may change, and says what a good game looks like.")
    print("playfarm searches by playing, logs every generation to SQLite, and prints a patch with its evidence.")
    for note in notes:
        print(f".PP\n{roff(note)}")
    print(".SH COMMANDS")
    for usage, _ in rows(commands):
        print_command(usage)
    print(".SH GAMES")
    print_rows(games)
    print(ENDING)


if __name__ == "__main__":
    main()
