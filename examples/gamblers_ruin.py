"""Gambler's ruin: win a coin with chance 2/3 or lose one, until you have four or none."""

from fractions import Fraction

from markov_ladders import Chain

WIN, TARGET = Fraction(2, 3), 4


def bet(coins):
    return {coins + 1: WIN, coins - 1: 1 - WIN} if 0 < coins < TARGET else {}


if __name__ == "__main__":
    chain = Chain.explore(1, bet)
    for coins in range(1, TARGET):
        ruin, bets = chain.absorption(start=coins)[0], chain.length(start=coins).mean()
        print(f"From {coins}: ruined with chance {ruin}, and {bets} bets on average.")
