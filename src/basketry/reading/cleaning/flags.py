"""Yes and no, as people and their spreadsheets write them."""

TRUE = ("true", "t", "yes", "y", "x", "✓", "✔", "wahr", "vrai", "verdadero", "waar", "ja", "oui")
FALSE = ("false", "f", "no", "n", "falsch", "faux", "falso", "onwaar", "nein", "non", "nee")


_FLAGS = frozenset((*TRUE, *FALSE, "0", "1", "0.0", "1.0", "0,0", "1,0", "?", "-"))


def is_flag(cell: str) -> bool:
    return cell.lower() in _FLAGS
