"""The columns and measures that flags name, checked before there is a result to ask."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from basketry.errors import BasketryError, flag, nearest

if TYPE_CHECKING:
    from basketry.results.base import Result

#: The columns that each of these switches adds to rules.
ADDED_BY = {
    "significant": ("expected", "p_value", "p_adjusted"),
    "intervals": ("confidence_low", "confidence_high", "lift_low", "lift_high"),
}


@dataclass(frozen=True)
class Names:
    noun: str
    #: The switches of ``ADDED_BY`` that are on.
    switches: tuple[str, ...]
    #: The result, if it is at hand.
    saved: "Result | None"

    @property
    def measures(self) -> list[str]:
        from basketry.measures.registry import ITEMSET_MEASURES, RULE_MEASURES

        return list({"rules": RULE_MEASURES, "itemsets": ITEMSET_MEASURES}.get(self.noun, ()))

    def of_value(self, option: str, word: str) -> str:
        """The name in ``--sort word``."""
        if name := self._known.get(_plain(word)):
            return name
        hint = self._missing_switch(word) or nearest(word, self._known.values(), 3)
        raise BasketryError(
            f"{flag(option, word)} names no column or measure of {self.noun}."
            + (hint or f" They are {', '.join(self._known.values())}.")
        )

    def of_limit(self, keyword: str, other_flags: list[str]) -> tuple[str, str]:
        """``min`` or ``max``, and the name after it."""
        end, word = keyword.split("_", 1)
        if name := self._known.get(_plain(word)):
            return end, name
        flags = [*other_flags, *(flag(f"{end}_{name}") for name in self._known)]
        hint = self._missing_switch(word) or nearest(flag(keyword), flags, 3)
        raise BasketryError(f"There is no option {flag(keyword)}.{hint}")

    @cached_property
    def _known(self) -> dict[str, str]:
        from basketry.results import itemsets, rules

        if self.saved is not None:
            own = self.saved.names
        elif self.noun == "rules":
            own = [*rules.COLUMNS, *rules.SIZES, *self.measures]
        else:
            own = [*itemsets.COLUMNS, "size", *self.measures]
        added = (name for switch in self.switches for name in ADDED_BY[switch])
        return {_plain(name): name for name in (*own, *added)}

    def _missing_switch(self, word: str) -> str:
        for switch, names in ADDED_BY.items():
            if _plain(word) in names and self.noun == "rules":
                return f" Add {flag(switch)}, which makes that column."
        return ""


def _plain(name: str) -> str:
    """``Odds-Ratio`` is ``odds_ratio``."""
    return name.lower().replace("-", "_").replace(" ", "_")
