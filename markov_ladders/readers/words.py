"""The names that people give to the parts of a board, in English and Indonesian."""

import re
from functools import lru_cache

from ..spec.rules import PARSERS


def vocabulary(**spellings: str) -> dict[str, str]:
    """Each spelling's meaning, from each meaning's spellings."""
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


KINDS = vocabulary(
    ladder="ladder ladders tangga l up naik",
    snake="snake snakes chute chutes slide slides parachute parachutes ular s down turun",
)
KEYS = {key: key for key in PARSERS} | vocabulary(
    name="name title nama judul",
    squares="squares size board_size num_squares n_squares cells petak kotak jumlah_petak ukuran",
    columns="columns cols kolom",
    traps="traps trap jebakan",
    miss_turn="miss_turn miss_turns",
    ladders="ladders ladder tangga",
    snakes="snakes snake chutes chute slides parachutes ular",
    jumps="jumps jump moves portals lompatan snakes_and_ladders chutes_and_ladders ular_tangga",
    rules="rules aturan",
    board="board papan",
    die="dice dadu",
    note="description note notes comment comments author keterangan catatan",
)
FIELDS = vocabulary(
    start="from start starts source src begin origin head mouth dari awal asal mulai kepala",
    end="to end ends dest destination dst target finish tail ke akhir tujuan sampai ekor",
    low="bottom foot base bawah kaki",
    high="top atas puncak",
    kind="kind type jenis tipe",
    note="no nr num number nomor id index note notes comment comments remark remarks description "
    "name nama label color colour warna keterangan catatan",
)
_FILLERS = frozenset(["square", "position", "pos", "cell", "petak", "kotak", "posisi", "at", "on"])


@lru_cache(maxsize=1024)
def plain(word: str) -> str:
    """A name without its case and punctuation.

    >>> plain(" Roll-Again "), plain("boardSize"), plain("Snakes & Ladders")
    ('roll_again', 'board_size', 'snakes_and_ladders')
    """
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", word[:200]).replace("&", " and ")
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


@lru_cache(maxsize=1024)
def field(name: str) -> tuple[str | None, str | None]:
    """What a column holds, and the kind of jump that its name states.

    >>> field("Start square"), field("snake_head"), field("weight")
    (('start', None), ('start', 'snake'), (None, None))
    """
    parts = [part for part in plain(name).split("_") if part not in _FILLERS]
    kinds = [KINDS[part] for part in parts if len(part) > 1 and part in KINDS]
    rest = [part for part in parts if len(part) == 1 or part not in KINDS]
    meanings = {FIELDS.get(part) for part in rest}
    if name.strip() == "#":
        return "note", None
    if len(meanings) == 1 and len(kinds) <= 1:
        return meanings.pop(), kinds[0] if kinds else None
    return "kind" if len(kinds) == 2 else None, None
