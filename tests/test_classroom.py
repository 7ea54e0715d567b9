"""Worked solutions, worksheets, pictures, languages and notebooks."""

import html
import json
import re
import shutil
import subprocess
from fractions import Fraction
from xml.etree import ElementTree

import nbformat
import pytest
from flint import fmpq, fmpq_mat
from nbclient import NotebookClient

from markov_ladders import Board, Game, load
from markov_ladders.cli.commands.pictures import KINDS
from markov_ladders.output import words
from markov_ladders.output.words import CATALOGUES, phrases

from .helpers import HOSTILE, ROOT, program, random_game, run


def as_json(game, **changes):
    return json.dumps(game.board.to_dict() | {"rules": game.rules.to_dict()} | changes)


def equations(text, letter):
    """The first system printed: each state's constant, and its chance of each other state."""
    found = {}
    for state, right in re.findall(rf"^ +{letter}\((\S+)\) = ([^=≈\n]*)$", text, re.MULTILINE):
        terms = {}
        for term in right.split(" + "):
            chance, other = re.fullmatch(rf"([\d/]*) ?(?:{letter}\((\S+)\))?", term).groups()
            terms[other] = Fraction(chance or 1)
        found.setdefault(state, terms)
    return found


def solved(system):
    def exact(value):
        return fmpq(value.numerator, value.denominator)

    left = fmpq_mat(
        [[exact((a == b) - row.get(b, 0)) for b in system] for a, row in system.items()]
    )
    right = fmpq_mat([[exact(row.get(None, 0))] for row in system.values()])
    return dict(zip(system, (Fraction(str(it)) for it in left.solve(right).entries()), strict=True))


@pytest.mark.parametrize(
    "game",
    [
        load("coin-9"),
        load("bounce-12"),
        load("trap-15"),
        *(random_game(seed, most=12) for seed in range(25)),
    ],
)
def test_the_printed_equations_solve_to_the_solvers_answers(game):
    text, length = run("explain", "-", stdin=as_json(game)).stdout, game.length()
    if length.finish() == 1:
        assert solved(equations(text, "E"))[str(game.rules.start)] == length.mean()
    elif length.finish():
        assert solved(equations(text, "h"))[str(game.rules.start)] == length.finish()
    else:
        assert "cannot be reached" in text


def test_a_large_board_shows_only_telling_equations_and_they_are_true():
    game = load("milton-bradley", preset="ular-tangga")
    text = run("explain", "milton-bradley", "--rules", "ular-tangga").stdout
    means = {str(square): it.mean for square, it in game.squares().items()} | {None: 1}
    assert list(equations(text, "E")) == ["0", "97", "99"]
    for state, terms in equations(text, "E").items():
        assert means[state] == sum(chance * means[other] for other, chance in terms.items())
    assert "1 / (1 − r) = 6/5" in text


def test_matrices_can_have_from_on_their_columns():
    text = run("explain", "coin-9", "--transpose").stdout
    assert "Each column sums to 1" in text.replace("\n", " ")
    assert "from / to" not in text


def test_seeds_give_different_sheets_with_short_fractions():
    keys = [run("worksheet", "--seed", seed, "--key").stdout for seed in range(12)]
    assert len({key.partition("Practice board,")[2] for key in keys}) == 12
    assert keys[3] == run("worksheet", "--seed", 3, "--key").stdout
    for key in keys:
        mean = solved(equations(key, "E"))["0"]
        assert mean.denominator <= 40
        assert f"is {mean} " in key.replace("\n", " ")


def test_a_sheet_has_the_board_and_its_key_is_a_separate_file(tmp_path):
    run("worksheet", "bounce-12", "--seed", 2, "-o", tmp_path / "a.html")
    sheet, key = ((tmp_path / name).read_text() for name in ("a.html", "a-key.html"))
    assert "<svg" in sheet
    assert "10451" in key
    assert "10451" not in sheet


@pytest.mark.parametrize("arguments", [["explain", "--lang", "id"], ["worksheet", "--key"]])
def test_latex_compiles_whatever_the_name(arguments, tmp_path):
    name = f"{HOSTILE} \\input{{x}} #~^ é 蛇"
    source = run(
        arguments[0],
        "-",
        "--format",
        "latex",
        *arguments[1:],
        stdin=as_json(load("bounce-12"), name=name),
    ).stdout
    matrix = run(
        "matrix", "-", "--expand", "--format", "latex", stdin=as_json(load("coin-9"), name=name)
    ).stdout
    (tmp_path / "a.tex").write_text(source.replace("\\end{document}", matrix + "\\end{document}"))
    subprocess.run(
        [program("pdflatex"), "-halt-on-error", "a.tex"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    printed = subprocess.run(
        [program("pdftotext"), "a.pdf", "-"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
        text=True,
    )
    assert "</script><b>50% & $x_1$ \\input{x}" in printed.stdout


@pytest.mark.parametrize("kind", KINDS)
def test_every_picture_shows_a_name_as_text(kind, tmp_path):
    run(
        "plot",
        "-",
        "--kind",
        kind,
        "--lang",
        "id",
        "-o",
        tmp_path / "a.svg",
        stdin=as_json(load("trap-15"), name=HOSTILE),
    )
    assert HOSTILE in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("arguments", "name", "magic"),
    [
        (["plot", "coin-9", "--kind", "heatmap", "--after", 3, "-o"], "a.png", b"\x89PNG"),
        (["plot", "trap-15", "--kind", "heatmap", "--show", "turns-left", "-o"], "a.pdf", b"%PDF"),
        (
            ["plot", "--squares", 9, "--die", 1, "--add", "4:1", "--kind", "length", "-o"],
            "a.png",
            b"\x89PNG",
        ),
        (["compare", "coin-9", "trap-15", "--plot"], "a.png", b"\x89PNG"),
        (["verify", "coin-9", "-", "--plot"], "a.png", b"\x89PNG"),
    ],
)
def test_pictures_are_written_in_the_format_of_their_suffix(arguments, name, magic, tmp_path):
    run(*arguments, tmp_path / name, stdin="2\n3\n9\n")
    assert (tmp_path / name).read_bytes().startswith(magic)


def test_a_name_stays_text_in_every_document():
    board = as_json(load("coin-9"), name=f"={HOSTILE} [red]\x1b[2J")
    shown = f"={HOSTILE} [red]\\x1b[2J"
    assert shown in run("analyze", "-", stdin=board).stdout
    assert f"'{shown}" in run("compare", "-", "--csv", stdin=board).stdout
    assert html.escape(shown) in run("explain", "-", "--format", "html", stdin=board).stdout
    assert (
        r"&lt;/script&gt;&lt;b&gt;50% &amp; \$x\_1\$ \[red\]"
        in run("explain", "-", "--format", "markdown", stdin=board).stdout
    )
    assert html.escape(HOSTILE) in Game(Board(9, name=HOSTILE))._repr_html_()
    for form in ("prism", "mtx"):
        assert (
            "a\\nb"
            in run(
                "matrix", "-", "--format", form, stdin=as_json(load("coin-9"), name="a\nb")
            ).stdout
        )


def test_indonesian_has_decimal_commas():
    text = run("explain", "coin-9", "--lang", "id").stdout
    assert "96/11 ≈ 8,72727 giliran" in text
    assert "10.000 permainan" in text


@pytest.mark.parametrize("language", sorted({path.stem for path in CATALOGUES.iterdir()} - {"en"}))
def test_a_catalogue_has_every_classroom_phrase_with_the_same_places(language):
    def places(catalogue):
        keys = (key for key in catalogue if not key.endswith("_one"))
        return {key: set(re.findall(r"\{\w+\}", catalogue[key])) for key in keys}

    english = places(phrases("en"))
    classroom = {
        key: it for key, it in english.items() if not key.startswith(("answers", "label", "verify"))
    }
    assert places(phrases(language)) == classroom


def test_a_new_language_is_one_new_file(tmp_path, monkeypatch):
    shutil.copy(CATALOGUES / "en.toml", tmp_path)
    (tmp_path / "nl.toml").write_text('explain.heading.answer = "Het antwoord"')
    monkeypatch.setattr(words, "CATALOGUES", tmp_path)
    assert "Het antwoord" in run("explain", "coin-9", "--lang", "nl").stdout


def test_tables_and_long_fractions_are_readable_in_a_notebook():
    game = load("milton-bradley")
    assert ">39.2251223082</td>" in game.squares()._repr_html_()
    assert ">mean_without</th>" in game.jumps()._repr_html_()
    assert "0.507911593870 (an exact fraction of" in game.odds(2).win[0]._repr_html_()


def test_the_lesson_notebook_runs_and_shows_its_results_as_html():
    notebook = NotebookClient(
        nbformat.read(ROOT / "examples" / "lesson.ipynb", 4), timeout=300
    ).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {output.output_type for output in outputs} == {"execute_result"}
    shown = " ".join(output.data.get("text/html", "") for output in outputs)
    assert all(part in shown for part in ("<svg", "8.72727272727", "Consistent", "Seat 1 of 4"))
