"""Rules that can make no difference, given the board and the other rules."""

from .board import Board
from .rules import Rules


def idle_rules(board: Board, rules: Rules) -> dict[str, str]:
    """The name of each such rule, with the reason. Seats may have their own use for any."""
    if rules.seats:
        return {}
    has_extra_rolls = any(throw.again for throw in rules.throws)
    ends = set(board.jumps.values())
    goes_back = (
        0 in ends
        or rules.overshoot in (0, "bounce")
        or any(throw.total < 0 for throw in rules.throws)
    )
    can_be_on_0 = 0 in (rules.start, rules.streak_penalty) or goes_back or bool(board.special)
    reasons = [
        (rules.choose_die, "a choice of dice takes its place", "die"),
        (rules.roll_again and not has_extra_rolls, "the die cannot throw that", "roll_again"),
        (not rules.streak_limit, "there is no streak limit", "streak_penalty"),
        (not has_extra_rolls, "no throw earns another roll", "streak_limit jump_ends_turn"),
        (rules.overshoot != "bounce", "no roll bounces", "jump_after_bounce"),
        (
            not (board.special or ends & board.jumps.keys()),
            "no jump leads to another",
            "chain_jumps",
        ),
        (not board.ladders, "the board has no ladders", "ladder_chance climb"),
        (not board.snakes, "the board has no snakes", "snake_chance shields"),
        (not can_be_on_0, "no piece is ever on square 0", "enter_on enter_to"),
    ]
    return {name: reason for holds, reason, names in reasons if holds for name in names.split()}
