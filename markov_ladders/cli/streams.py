"""Standard output, standard error, and files that are written whole or not at all."""

import codecs
import io
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from ..basics.errors import Fault, InputError
from ..basics.progress import Report
from ..basics.text import visible

if TYPE_CHECKING:
    from ..output.document import Block

_IN_ASCII = dict(zip("█▉▊▋▌▍▎▏─═·×−–≈↑↓", "#####   -=.x--~^v", strict=True))
_IN_ASCII |= {"→": "->", "…": "...", "∞": "inf"}
PATIENCE = 0.7  # seconds before a progress bar is worth showing


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(char) or ascii(char)[1:-1] for char in text), error.end


def prepare() -> None:
    """Make the streams take any text, whatever their encoding."""
    codecs.register_error("markov-ladders-ascii", _in_ascii)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="markov-ladders-ascii")


def note(message: str) -> None:
    with suppress(OSError):
        print(visible(message), file=sys.stderr)


def complain(messages: Iterable[str]) -> None:
    for message in messages:
        note(f"Error: {message}")


def show(blocks: "Sequence[Block]", width: int | None = None) -> None:
    """Print a document: styled and wrapped on a terminal, and otherwise as plain text."""
    from ..output import terminal

    if not sys.stdout.isatty():
        sys.stdout.write(terminal.render(blocks, width))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False)
    for line in terminal.lines(blocks):
        text = Text.assemble(*line)
        text.rstrip()
        prose = not text.plain.startswith(terminal.INDENT) and all(
            len(it) < 60 for it in text.plain.split()
        )
        console.print(text, soft_wrap=not prose, width=min(console.width, 100) if prose else None)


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


class Destination:
    """Where a result goes: a path, or standard output. It is checked before any work is done."""

    def __init__(self, path: str | None, inputs: Iterable[str | None] = ()) -> None:
        self.path = None if path == "-" else path
        if self.path is None:
            return
        if any(name and self._is_input(name) for name in inputs):
            raise self._refusal("this is the input, and would be overwritten. Choose another name.")
        if os.path.isdir(self.path or "."):
            raise self._refusal("this is a folder. Name a file in it.")
        if not os.path.isdir(os.path.dirname(self.path) or "."):
            raise self._refusal("there is no such folder. Make it first, or choose another.")

    def _is_input(self, name: str) -> bool:
        try:
            return os.path.samestat(
                os.fstat(0) if name == "-" else os.stat(name), os.stat(self.path or "")
            )
        except (OSError, ValueError):
            return False

    def _refusal(self, message: str) -> InputError:
        return InputError(Fault(message, place=self.path or "''"))

    @property
    def suffix(self) -> str:
        return Path(self.path or "").suffix.lower()

    def write(self, content: str | bytes | Iterable[str]) -> None:
        pieces = [content] if isinstance(content, str | bytes) else content
        if self.path is None and not isinstance(content, bytes) and sys.stdout.isatty():
            sys.stdout.writelines(pieces)  # type: ignore[arg-type]
            return
        with self._opened() as stream:
            for piece in pieces:
                stream.write(piece if isinstance(piece, bytes) else piece.encode())
        if self.path is not None:
            note(f"Wrote {self.path}")

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        if self.path is None:
            sys.stdout.flush()
            yield sys.stdout.buffer
            return
        try:
            special = os.path.exists(self.path) and not os.path.isfile(self.path)
            with (
                open(self.path, "wb")
                if special
                else _replacing(Path(self.path).resolve()) as stream
            ):
                yield stream
        except BrokenPipeError:
            raise
        except OSError as error:
            raise self._refusal(f"the file cannot be written ({error.strerror}).") from None


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    """A file beside the target, which takes its place only once it is complete."""
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        with open(draft, "xb") as stream:
            yield stream
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
