"""The names that people give to keys, columns and variables, in a form that can be compared."""

import re

_WORD_BOUNDARY = re.compile(r"(?:(?<=[a-z]{2})|(?<=^[km]))(?=[A-Z][a-z])|(?<=[^\W\d_]{2})(?=\d)")


def vocabulary(**spellings: str) -> dict[str, str]:
    """Each spelling's meaning, from each meaning's spellings."""
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def words_of(name: str) -> list[str]:
    """The words of a name, in lower case.

    >>> words_of("boardSize"), words_of("Snakes & Ladders"), words_of("snakes2")
    (['board', 'size'], ['snakes', 'and', 'ladders'], ['snakes', '2'])
    """
    spaced = _WORD_BOUNDARY.sub(" ", name[:200]).replace("&", " and ")
    return re.findall(r"[^\W_]+", spaced.lower())


def plain(name: str) -> str:
    """A name without its case and punctuation.

    >>> plain(" Roll-Again ")
    'roll_again'
    """
    return "_".join(words_of(name))
