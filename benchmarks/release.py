"""Whole commands, beside the first release and beside Storm's sound mode, in one run.

python -m benchmarks.release             # everything but the four players
python -m benchmarks.release four boards # the rows whose names have one of these in them
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import NamedTuple

from markov_ladders import Game, load

from .boards import random_board

RELEASE = "a0f62a4"
ROOT = Path(__file__).parents[1]
SECONDS = 2400  # that a command is given
STORM_SECONDS = 120
SHORT_SECONDS = 4  # A shorter command is run three times, and its best time counts.
LEAST_MEGABYTES = 200  # A child's peak is never below the size of this process.
FAMILY = "milton-bradley --rules ular-tangga"
MISTAKES = [
    {"jump_after_bounce": False},
    {"overshoot": "win"},
    {"overshoot": "stay"},
    {"roll_again": ()},
    {"remove": [87]},
    {"remove": [28]},
    {"remove": [62], "add": {62: 18}, "die": 5},
    {"die": [0, 1, 2, 3, 4, 5]},
    {"enter_on": [6]},
    {},
]


class Case(NamedTuple):
    name: str
    command: str
    storm: str = ""  # a call that gives seat 1's chance


CASES = [
    Case(
        "three players, capture",
        "odds ular-tangga --players 3 --capture",
        'load("ular-tangga"), 3, 1e-9',
    ),
    Case("analyze, capture", "analyze ular-tangga --capture"),
    Case(
        "four players, capture",
        f"odds {FAMILY} --players 4 --capture",
        'load("milton-bradley", preset="ular-tangga"), 4, 1e-6',
    ),
    Case("diagnosis of 5,000 games", f"verify {FAMILY} submissions/0.txt"),
    Case("diagnosis of 30 submissions", f"verify {FAMILY} submissions"),
    Case("diagnosis with capture", f"verify {FAMILY} --capture --players 2 capture.txt"),
    Case("three players, exact", f"odds {FAMILY} --players 3 --exact"),
    Case("exact turns, 10,000 squares", "turns 10000.json --exact"),
    Case("turns, a million squares", "turns 1000000.json"),
    Case("power 1000", "matrix ular-tangga --power 1000"),
    Case("boards", "boards"),
    Case("graph of 100 squares", "plot milton-bradley --kind graph"),
    Case("analyze", "analyze milton-bradley"),
]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    output: str

    def __str__(self) -> str:
        failures = {2: "refused", -9: f"over {self.seconds:.0f} s"}
        if self.status in (0, 1):
            memory = f", {self.megabytes:,.0f} MB" * (self.megabytes > LEAST_MEGABYTES)
            return f"{self.seconds:.3g} s{memory}"
        return failures.get(self.status, "failed")


def write_inputs(folder: Path) -> None:
    game = load("milton-bradley", preset="ular-tangga")

    def write(path: Path, lengths: list[float]) -> None:
        path.write_text("".join(f"{length:.0f}\n" for length in lengths))

    (folder / "submissions").mkdir()
    for seed in range(30):
        faulty: Game = game.replace(**MISTAKES[seed % len(MISTAKES)])
        write(folder / "submissions" / f"{seed}.txt", faulty.simulate(5000, seed=seed).turns)
    faulty = game.replace(capture=True, overshoot="win")
    write(folder / "capture.txt", faulty.simulate(5000, players=2).rounds)
    for squares in (10_000, 1_000_000):
        parts = random_board(squares).to_dict()
        board = {key: parts[key] for key in ("squares", "ladders", "snakes")}
        (folder / f"{squares}.json").write_text(json.dumps(board))


def run(arguments: list[str], source: Path, folder: Path, limit: float) -> Run:
    """The time is the processor's, on one thread. Bytecode is cached, as after an installation."""
    environment = os.environ | {"PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}
    environment |= {"PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=folder,
            env=environment,
            stdout=output,
            stderr=subprocess.DEVNULL,
        )
        timer = threading.Timer(limit, child.kill)
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime
        timer.cancel()
        output.seek(0)
        return Run(
            seconds, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status), output.read()
        )


def best(command: str, source: Path, folder: Path) -> Run:
    runs = [run(["-m", "markov_ladders", *command.split()], source, folder, SECONDS)]
    while len(runs) < 3 and min(runs).seconds < SHORT_SECONDS:
        runs.append(run(["-m", "markov_ladders", *command.split()], source, folder, SECONDS))
    return min(runs)


def agreement(ours: Run, theirs: Run) -> str:
    """The first figures that each prints may differ by a unit of the shorter one's last digit."""
    figures = [
        re.search(r"(?:chance |lasts |^)(\d+\.\d{5,})", each.output) for each in (ours, theirs)
    ]
    if not (figures[0] and figures[1]):
        return ""
    places = min(len(figure[1].partition(".")[2]) for figure in figures)
    return (
        "" if abs(float(figures[0][1]) - float(figures[1][1])) <= 2 * 10**-places else ", DIFFERENT"
    )


def beside(ours: Run, theirs: Run) -> list[str]:
    ratio = f"{theirs.seconds / ours.seconds:.3g}"
    ratios = {0: ratio, 1: ratio, -9: f"over {ratio}"}
    return [
        str(theirs),
        ratios.get(theirs.status, "") + agreement(ours, theirs) * (not theirs.status),
    ]


def storm(case: Case, folder: Path) -> Run:
    program = (
        "from markov_ladders import load; from benchmarks.peers import storm_sound_win\n"
        f"print(f'chance {{storm_sound_win({case.storm}):.8f}}')"
    )
    return run(["-c", program], ROOT, folder, STORM_SECONDS)


def main(wanted: list[str]) -> int:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder, release = Path(name), Path(name, "release")
        release.mkdir()
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=release, check=True)
        write_inputs(folder)
        for source in (ROOT, release):  # so that compiling is not timed
            run(
                ["-m", "markov_ladders", "verify", "coin-9", "--mean", "5", "--games", "99"],
                source,
                folder,
                SECONDS,
            )
        print(f"| work | ours | {RELEASE} | ratio | Storm, sound | ratio |")
        print("| --- | --: | --: | --: | --: | --: |")
        for case in CASES:
            if any(part in case.name for part in wanted) if wanted else "four" not in case.name:
                ours = best(case.command, ROOT, folder)
                cells = [case.name, str(ours), *beside(ours, best(case.command, release, folder))]
                cells += beside(ours, storm(case, folder)) if case.storm else ["", ""]
                rows.append(f"| {' | '.join(cells)} |")
                print(rows[-1], flush=True)
    return int(any("DIFFERENT" in row for row in rows))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
