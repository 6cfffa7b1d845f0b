"""What the page can ask for. Each step is the Python call that the command line makes."""

import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import basketry as bk
from basketry.app.fields import MINING
from basketry.app.uploads import Upload, new_key
from basketry.errors import BasketryError, flag
from basketry.options.checks import from_keywords, one_of, several
from basketry.options.mining import RuleOptions
from basketry.options.reading import ReadOptions
from basketry.planning.plan import DEFAULT_BUDGET, plan
from basketry.reading import preview
from basketry.reading.inspection import inspect
from basketry.wording import amount

#: The slider ends at this many rules, which is about what a sheet of a workbook holds.
MOST_RULES = 1_000_000
_ROWS, _COLUMNS, _CHARACTERS = 6, 40, 200


@dataclass(frozen=True)
class Asked:
    upload: Upload
    #: The options that were set on the page.
    reading: dict[str, Any]
    mining: dict[str, Any]

    def answer(self, step: str) -> dict[str, Any]:
        for name in self.mining:
            one_of("setting", name, ["top_items", *(field.name for field in MINING)])
        try:
            return STEPS[one_of("step", step, STEPS)](self)
        except BasketryError as error:
            raise BasketryError(self.without_folder(str(error))) from None

    def without_folder(self, text: str) -> str:
        """The user knows the file by its name, not by where the app keeps it."""
        folder = f"{self.upload.path.parent}{os.sep}"
        return text.replace(repr(folder)[1:-1], "").replace(folder, "")

    def baskets(self) -> bk.Baskets:
        known, wanted = self.upload.baskets, from_keywords(ReadOptions, self.reading)
        if known is None or known.read_options != wanted:
            self.upload.baskets = known = bk.read(self.upload.path, **self.reading)
        return known


def columns(asked: Asked) -> dict[str, Any]:
    """The first rows, and what is recognised in them."""
    seen = preview(asked.upload.path, from_keywords(ReadOptions, asked.reading), _ROWS)
    rows = seen.rows[:, :_COLUMNS].rows()
    return {
        "columns": seen.columns,
        "rows": [[(cell or "")[:_CHARACTERS] for cell in row] for row in rows],
        "recognised": {"layout": seen.layout, **seen.roles},
        "notes": [asked.without_folder(note) for note in seen.notes],
        "problem": asked.without_folder(seen.problem or ""),
    }


def forecast(asked: Asked) -> dict[str, Any]:
    """The exact number of rules at each position of the slider."""
    baskets = asked.baskets()
    settings = {"min_count": plan(baskets, RuleOptions()).min_count, **asked.mining}
    curve = bk.forecast(baskets, max_rules=MOST_RULES, time_limit=None, **settings).curve
    if not len(curve):
        raise BasketryError("The baskets hold no item. Check the columns.")
    seen = inspect(baskets, len(curve))
    return {
        "curve": {
            "results": curve["rules"].to_list(),
            "thresholds": curve["item_threshold"].to_list(),
            "bounds": curve["upper_bound"].to_list(),
        },
        "labels": seen.top_items["item"].cast(str).to_list(),
        "suggested": int((curve["rules"] <= DEFAULT_BUDGET).sum()),
        "limited": len(curve) < baskets.n_items,
        "settings": settings,
        "sizes": f"{amount(len(baskets), 'baskets')} of {amount(baskets.n_items, 'items')}",
        "notes": [asked.without_folder(note) for note in seen.notes],
        "concerns": [{"text": each.text, "remedy": each.remedy} for each in seen.concerns],
    }


def explorer(asked: Asked) -> dict[str, Any]:
    return _made(asked, "report.html") | {"commands": _commands(asked)}


def workbook(asked: Asked) -> dict[str, Any]:
    return _made(asked, "report.xlsx")


def _made(asked: Asked, name: str) -> dict[str, Any]:
    upload, key = asked.upload, new_key()
    path = upload.path.with_name(f"{key}-{name}")
    bk.mine(asked.baskets(), **asked.mining).sort("leverage").write(path)
    upload.made[key] = path
    return {"address": f"/uploads/{upload.key}/made/{key}", "name": name}


def _commands(asked: Asked) -> list[str]:
    name = asked.upload.path.name
    words = ["basketry mine", shlex.quote(f"./{name}" if name.startswith("-") else name)]
    for option, values in (asked.reading | asked.mining).items():
        for value in several(values):
            joiner = "=" if str(value).startswith("-") else " "
            words.append(flag(option, value).replace(" ", joiner, 1))
    return [f"{' '.join(words)} -o report.{kind}" for kind in ("html", "xlsx")]


STEPS: dict[str, Callable[[Asked], dict[str, Any]]] = {
    step.__name__: step for step in (columns, forecast, explorer, workbook)
}
