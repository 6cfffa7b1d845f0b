"""The options of the paper's experiment. The defaults are the paper's."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from basketry.options.checks import one_of, whole_number
from basketry.options.mining import RuleOptions, RunOptions, Ties

ImageFormat = Literal["png", "svg"]


@dataclass(frozen=True, kw_only=True)
class StudyOptions(RunOptions):
    alpha: int = 10
    """The number of top items that both ways of thresholding start from."""
    gamma: int = 5
    """The number of steps. Step beta divides the support by beta, or multiplies the items by it."""
    max_size: int = 2
    """Most items in a rule (the paper's y)."""
    min_count: int = 1
    """Fewest baskets for a rule (the paper's delta)."""
    min_lift: float | str = 1
    """Smallest lift of a rule."""
    ties: Ties = "first_seen"
    """How to choose between equally frequent items at the last place."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, least in ("alpha", 2), ("gamma", 1), ("max_size", 2), ("min_count", 1):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), least))
        object.__setattr__(self, "min_lift", RuleOptions(**self.of_mining()).min_lift)

    def of_mining(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("max_size", "min_count", "min_lift", "ties")}


@dataclass(frozen=True, kw_only=True)
class StudyFiles:
    """What the command reads and writes besides its files and its table."""

    paper: str | None = field(default=None, metadata={"metavar": "FOLDER"})
    """Use the paper's data: its four public sets in this folder, and a generated fifth."""
    figures: str | None = field(default=None, metadata={"metavar": "FOLDER"})
    """Draw the growth of the rules, their bounds and their quality into this folder."""
    figure_format: ImageFormat = "png"
    """The format of the figures."""

    def __post_init__(self) -> None:
        one_of("figure_format", self.figure_format, get_args(ImageFormat))
