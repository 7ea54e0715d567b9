"""The names that simulators give to their columns."""

from functools import lru_cache

from .words import plain, vocabulary

UNITS = vocabulary(
    turns="turns turn giliran",
    rolls="rolls spins throws tosses lemparan kocokan",
    rounds="rounds round ronde putaran",
)
_MEANINGS = dict.fromkeys(UNITS, "length") | vocabulary(
    length="length lengths len moves move steps step duration langkah panjang lama",
    value="value values result results",
    count="count counts frequency freq games occurrences times n jumlah frekuensi banyak",
    wins="wins victories menang kemenangan",
    winner="winner winners won pemenang",
    player="player seat pemain",
    game="game trial run sim simulation iteration permainan percobaan",
    index="index id no nr row line",
    share="probability prob p pmf cdf share percent percentage fraction proportion density peluang",
    mean="mean average avg rerata rata",
    sd="sd std stdev stddev",
    roll="roll die dice throw spin rolled dadu",
    before="from before start old prev previous dari awal",
    after="to after end new position pos square ke akhir posisi petak",
)
_RANKED = "share mean sd wins winner length before player count after roll game".split()  # noqa: SIM905
_FILLERS = frozenset(["num", "number", "of", "total", "taken", "nb", "the", "in", "per", "needed"])


@lru_cache(maxsize=1024)
def meaning_of(name: str) -> str | None:
    """What a column holds, if its name says.

    >>> [meaning_of(it) for it in ("Number of turns", "game_id", "roll_count", "old_pos", "seed")]
    ['length', 'game', 'length', 'before', None]
    """
    parts = [part for part in plain(name).split("_") if part not in _FILLERS]
    found = [_MEANINGS.get(part) for part in parts]
    if name.strip() == "#" or name.startswith("Unnamed"):
        return "index"
    if not found or None in found or len(found) > 4:
        return None
    if "count" in found and "roll" in found:
        return "length"
    return next((meaning for meaning in _RANKED if meaning in found), found[0])


def unit_of(name: str) -> str | None:
    """The unit that a column's name states."""
    words = (word for part in plain(name).split("_") for word in (part, f"{part}s"))
    return next((UNITS[word] for word in words if word in UNITS), None)
