"""Progress bars."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from ..basics.progress import Report

PATIENCE = 0.7  # seconds before a progress bar is worth showing


class ProgressBars:
    """A bar on standard error for each task that lasts, if that is a terminal."""

    def __init__(self) -> None:
        self._bars: Any = None

    @contextmanager
    def task(self, label: str) -> Iterator[Report]:
        due, bar = time.monotonic() + PATIENCE, None
        with ExitStack() as cleanup:

            def report(share: float) -> None:
                nonlocal bar, due
                if time.monotonic() > due and sys.stderr.isatty():
                    if bar is None:
                        bar = cleanup.enter_context(self._bar(label))
                    self._bars.update(bar, completed=share)
                    due = time.monotonic() + 0.1

            yield report

    @contextmanager
    def _bar(self, label: str) -> Iterator[int]:
        from rich.console import Console
        from rich.progress import Progress

        if self._bars is None or not self._bars.tasks:
            self._bars = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._bars.start()
        bar = self._bars.add_task(label, total=1)
        try:
            yield bar
        finally:
            self._bars.remove_task(bar)
            if not self._bars.tasks:
                self._bars.stop()
