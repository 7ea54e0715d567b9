"""Imports point only backwards along the flow of data."""

import ast
from importlib.util import resolve_name

import pytest

import markov_ladders

from .helpers import ROOT

PACKAGE = ROOT / "markov_ladders"
LAYERS = [
    "basics",
    "chain",
    "spec",
    "readers",
    "model",
    "queries",
    "simulation",
    "verification",
    "teaching",
    "game",
    "output",
    "cli",
]
MODULES = sorted(
    path for path in PACKAGE.rglob("*.py") if not path.relative_to(PACKAGE).parts[0].startswith("_")
)


def layers_imported_by(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            name = resolve_name("." * node.level + (node.module or ""), package)
            if name.startswith("markov_ladders."):
                yield name.split(".")[1]


def test_imports_point_backwards():
    for path in MODULES:
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        assert set(layers_imported_by(path)) <= set(LAYERS[: LAYERS.index(own) + 1]), path


def test_the_simulator_takes_nothing_from_the_model_builder():
    assert "model" not in set(layers_imported_by(PACKAGE / "simulation.py"))


@pytest.mark.parametrize("name", markov_ladders.__all__)
def test_every_public_name_exists_and_is_documented(name):
    assert getattr(markov_ladders, name) is not None
    assert f"`{name}" in (ROOT / "docs" / "python.md").read_text("utf-8")
