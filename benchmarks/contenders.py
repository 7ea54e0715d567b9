"""One contender on one board, in a process of its own: python -m benchmarks.contenders NAME ..."""

import json
import resource
import sys
import time
from collections.abc import Callable

from markov_ladders import Chain, Game

from . import peers
from .boards import new_game, walk

MEMORY_CAP = 12 * 2**30
REPEATED_SECONDS = 2  # short work is repeated for this long, and its best time counts

OURS: dict[str, Callable[[Game], object]] = {
    "exact mean": lambda game: game.length(exact=True).mean(),
    "proven mean": lambda game: game.length(exact=False, digits=8).mean(),
    "12 digits": lambda game: game.length(exact=False, digits=12).mean(),
    "median": lambda game: game.length().median(),
    "exact odds": lambda game: game.odds(2, exact=True).win[0],
    "orders of 6": lambda game: game.odds(6).orders[1, 2, 3, 4, 5, 6],
    "jumps": lambda game: next(iter(game.jumps().values())).mean_without,
    "explore": lambda game: Chain.explore(0, walk(game)).absorption()[game.board.squares],
    "analyze": lambda game: game.analyze().turns.mean,
    **{f"odds of {k}": lambda game, k=k: game.odds(k).places[0][0] for k in (2, 4)},
}


def prepare(name: str, options: list[str], board: str, squares: int) -> Callable[[], object]:
    """What is to be timed. Writing Storm's input is left out, in Storm's favour."""
    if name.startswith("storm"):
        return getattr(peers, name)(new_game(board, squares), *options)
    work = OURS.get(name) or getattr(peers, name)
    new_game(board, squares)
    return lambda: work(new_game(board, squares), *options)


def peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def main(name: str, board: str, squares: str, *options: str) -> None:
    sys.set_int_max_str_digits(0)
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    prepare(name, list(options), "near", 10)()  # so that no import is timed
    idle = peak()
    run = prepare(name, list(options), board, int(squares))
    times, solves, memory = [], [], None
    while not times or sum(times) < REPEATED_SECONDS:
        began = time.process_time()
        answer = run()
        times.append(time.process_time() - began)
        memory = memory or peak()
        if isinstance(answer, tuple):
            answer, solve = answer
            solves.append(solve)
    found = {"seconds": min(times), "solve": min(solves, default=None), "memory": memory}
    found |= {
        "added": memory - idle,
        "answer": str(answer),
        "error": getattr(answer, "error", None),
    }
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
