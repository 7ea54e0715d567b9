"""The page, in real Chromium."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from markov_ladders import Board, Game, Rules, load
from markov_ladders.teaching import report_data

from .helpers import HOSTILE, ROOT, program

# Park and Miller's generator.
SEEDED_RANDOM = (
    "let seed = 1; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;"
)


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report, and afterwards fails on any console message or any request."""
    page, noise, path = browser.new_page(), [], tmp_path / "report.html"
    page.add_init_script(SEEDED_RANDOM)
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", lambda error: noise.append(str(error)))
    page.on("request", lambda request: noise.append(request.url))

    def open_report(game, lang="en"):
        path.write_text(game.report(lang=lang), "utf-8")
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert noise == [path.as_uri()]


def test_the_slider_and_the_play_button_show_the_solver_s_chances(visit):
    page = visit(load("milton-bradley"))
    page.focus("#turn")
    for _ in range(20):
        page.keyboard.press("ArrowRight")
    chance = load("milton-bradley").length().cdf(20)
    expect(page.locator("#flow-status")).to_contain_text(
        f"20. Chance of having finished: {chance:.2%}"
    )
    page.press("#play", "Enter")
    expect(page.locator("#turn")).not_to_have_value("20")


def test_a_square_is_chosen_by_keyboard(visit):
    page = visit(load("coin-9"), "id")
    page.keyboard.press("Tab")
    for key in ("ArrowUp", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.locator("#square-status")).to_have_text(
        "Dari petak 6, nilai harapan sisa giliran adalah 9,2727."
    )
    expect(page.locator("#square-next")).to_contain_text("3 (50,00%); 7 (50,00%)")


@pytest.mark.parametrize(
    "game",
    [
        load(ROOT / "examples" / "playground.toml", streak_limit=2, streak_penalty="undo"),
        Game(
            Board(
                20,
                {2: 11},
                {18: 4},
                special={5: "again", 7: "miss 2", 9: {"to 6..12": 3, "nothing": 1}, 12: "back 3"},
            ),
            Rules(choose_die=[6, 3], shields=1, ladder_chance="1/2"),
        ),
    ],
)
def test_games_played_in_the_page_close_in_on_the_exact_mean(visit, game):
    page = visit(game)
    page.click("#roll")
    expect(page.locator("#play-status")).to_contain_text("Turn 1")
    page.click('[data-games="10000"]')
    mean, exact = map(float, re.findall(r"\d+\.\d+", page.inner_text("#tally")))
    length = game.length()
    assert exact == pytest.approx(float(length.mean_if_finished()), rel=1e-4)
    assert mean == pytest.approx(
        exact, abs=7 * (float(length.var_if_finished() / length.finish()) / 10_000) ** 0.5
    )


def test_the_page_s_moves_are_right_where_a_circle_of_cards_cuts_them_short():
    # Every throw lands on 1. Its card is drawn until the piece rests there or finishes, which are
    # as likely. From 1 it is one more turn, so the mean is 3/2.
    card = {"to 1": 2, "nothing": 1, "to 2": 1}
    page = Game(Board(2, special={1: card}), Rules(die=1)).report()
    model = json.loads(re.search(r'application/json">(.*)</script>', page)[1])["model"]
    steps, turns = np.zeros((model["goal"] + 1,) * 2), np.zeros(model["goal"] + 1)
    for state, moves in model["moves"].items():
        for chance, target, ends_turn, _ in moves:
            steps[int(state), target] += chance
            turns[int(state)] += chance * ends_turn
    means = np.linalg.solve(np.eye(len(turns)) - steps, turns)
    assert means[model["start"]] == pytest.approx(1.5)


def test_each_move_over_special_squares_is_told(visit):
    board = Board(8, {5: 7}, special={1: "forward 2", 3: "again", 4: "miss 1"})
    page, told = visit(Game(board, Rules(die=1))), []
    for _ in range(5):
        page.click("#roll")
        told.append(page.inner_text("#play-status"))
    expected = [
        r"Turn 1, from square 0: the player throws 1, lands on 1, .*forward 2.* to 3, .*again",
        r"Turn 1, from square 3: .*lands on 4, .*miss a turn",
        r"Turn 2, from square 4: the player misses the turn",
        r"Turn 3, from square 4: .*lands on 5, climbs to 7",
        r"Turn 4, from square 7: .*lands on 8.* Finished, on turn 4!",
    ]
    for pattern, sentence in zip(expected, told, strict=True):
        assert re.match(pattern, sentence), sentence


def test_a_square_says_what_its_card_or_its_uncertain_ladder_does(visit):
    board = Board(5, {2: 4}, special={1: {"forward 2": 1, "nothing": 3}})
    page = visit(Game(board, Rules("simple", die=2, ladder_chance="1/2")))
    expect(page.locator("#square-next")).to_contain_text(
        "1 (37.50%); 2 (25.00%); 3 (12.50%); 4 (25.00%)"
    )
    page.fill("#square", "1")
    expect(page.locator("#square-status")).to_contain_text("go forward 2 (1/4)")
    page.fill("#square", "2")  # E(4) = 1, E(3) = 3/2, and E(2) = 1 + (E(3) + E(4))/2.
    expect(page.locator("#square-status")).to_contain_text(
        re.compile(r"is 2\.250*\..* may go to 4")
    )


def test_a_game_with_too_many_moves_is_shown_but_not_played(visit, monkeypatch):
    monkeypatch.setattr(report_data, "MOST_MOVES", 5)
    page = visit(load("coin-9"))
    expect(page.locator("#roll")).to_be_disabled()
    expect(page.locator("#tally")).to_contain_text("too many different moves")
    expect(page.locator("#answers")).to_contain_text("96/11")


def test_a_name_is_text_and_the_page_fits_a_phone(visit):
    page = visit(Game(Board(49, name=HOSTILE)))
    page.set_viewport_size({"width": 360, "height": 700})
    assert (page.title(), page.inner_text("h1"), page.locator("b").count()) == (HOSTILE, HOSTILE, 0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_game_that_never_ends_does_not_hang_the_page(visit):
    page = visit(Game(Board(9, snakes={4: 1}), Rules(die=1)))
    page.click("#roll")
    expect(page.locator("#play-status")).to_contain_text("can no longer be won")
    expect(page.locator('[data-games="100"]')).to_be_disabled()
