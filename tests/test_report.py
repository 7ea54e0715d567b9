"""The page, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect, sync_playwright

from markov_ladders import load

from .helpers import HOSTILE, ROOT, program, run


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report, and afterwards fails on any console message or any request."""
    page, noise, path = browser.new_page(), [], tmp_path / "report.html"
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", lambda error: noise.append(str(error)))
    page.on("request", lambda request: noise.append(request.url))

    def open_report(*arguments, stdin=None):
        run("report", *arguments, "-o", path, stdin=stdin)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert noise == [path.as_uri()]


def test_the_slider_and_the_play_button_show_the_solver_s_chances(visit):
    page = visit("milton-bradley")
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
    page = visit("coin-9", "--lang", "id")
    page.keyboard.press("Tab")
    for key in ("ArrowUp", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.locator("#square-status")).to_have_text(
        "Dari petak 6, nilai harapan sisa giliran adalah 9,2727."
    )
    expect(page.locator("#square-next")).to_contain_text("3 (50,00%); 7 (50,00%)")


def test_games_played_in_the_page_close_in_on_the_exact_mean(visit):
    page = visit(
        ROOT / "examples" / "playground.toml", "--streak-limit", 2, "--streak-penalty", "undo"
    )
    page.click("#roll")
    expect(page.locator("#play-status")).to_contain_text("Turn 1")
    page.click('[data-games="10000"]')
    mean, exact = map(float, re.findall(r"\d+\.\d+", page.inner_text("#tally")))
    length = load(
        ROOT / "examples" / "playground.toml", streak_limit=2, streak_penalty="undo"
    ).length()
    assert exact == pytest.approx(float(length.mean_if_finished()), rel=1e-4)
    assert mean == pytest.approx(
        exact, abs=7 * (float(length.var_if_finished() / length.finish()) / 10_000) ** 0.5
    )


def test_a_name_is_text_and_the_page_fits_a_phone(visit):
    page = visit("-", stdin=f"name: {HOSTILE}\nsquares: 49\n")
    page.set_viewport_size({"width": 360, "height": 700})
    assert (page.title(), page.inner_text("h1"), page.locator("b").count()) == (HOSTILE, HOSTILE, 0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_game_that_never_ends_does_not_hang_the_page(visit):
    page = visit("--squares", 9, "--die", 1, "--add", "4:1")
    page.click("#roll")
    expect(page.locator("#play-status")).to_contain_text("can no longer be won")
    expect(page.locator('[data-games="100"]')).to_be_disabled()
