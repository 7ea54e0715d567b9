"""The board files that come with the package, by name."""

from pathlib import Path

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parents[1].glob("boards/*.toml"))}
