"""Files that are written whole or not at all, in the format that their suffix names."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .errors import InputError, listing, quote
from .values import choice


def format_for(suffix: str, suffixes: Mapping[str, str], named: str | None = None) -> str:
    """The format that was named, or else the one for the suffix, or with no suffix the first."""
    if named is not None:
        return choice(named, "format", list(suffixes))
    for name, own in suffixes.items():
        if suffix.lower() in ("", own):
            return name
    raise InputError(f"a {quote(suffix)} file is not made. Use {listing(suffixes.values(), 'or')}.")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file beside the target, which takes its place only once it is complete."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        with open(draft, "xb") as stream:
            yield stream
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
