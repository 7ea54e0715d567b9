"""How long a design takes, and how near it comes to the Ponder This puzzle of February 2020.

    python -m benchmarks.design          tidy boards, and the puzzle at the usual effort
    python -m benchmarks.design long     the puzzle with about five minutes of steps

Times are of the processor, without the imports. Errors are from the exact mean.
"""

import sys
import time
from fractions import Fraction
from typing import Any

from markov_ladders import design

BONUS = Fraction("66.978705007555420778")
PUZZLE: dict[str, Any] = {"preset": "classic", "free": True, "jumps": 10, "exact": True}
TWELVE_DECIMALS: dict[str, Any] = PUZZLE | {"mean": BONUS, "within": "5e-13"}
LONG_EFFORT = 16


def report(label: str, **asked: Any) -> None:
    began = time.process_time()
    found = design(**asked)
    seconds = time.process_time() - began
    error = abs((found.minutes or found.mean) - (found.targets.minutes or found.targets.mean))
    print(f"{label:32} {seconds:6.1f} s  error {float(error):.1e}  {found.added}", flush=True)


def main() -> None:
    if sys.argv[1:] == ["long"]:
        report(f"the bonus, effort {LONG_EFFORT}", **TWELVE_DECIMALS, effort=LONG_EFFORT)
        return
    report("tidy, a mean of 30", mean=30)
    report("tidy, 3 players, 15 minutes", minutes=15, players=3)
    for mean in ("66.978705", "23.456789", "123.456789"):
        report(f"the puzzle, for {mean}", **PUZZLE, mean=mean, within="5e-7")
    for seed in range(3):
        report(f"the bonus, seed {seed}", **TWELVE_DECIMALS, seed=seed)


if __name__ == "__main__":
    main()
