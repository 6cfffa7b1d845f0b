"""``basketry study``."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from basketry.cli.frame import Request, command
from basketry.errors import BasketryError, flag, require
from basketry.options.output import OutputOptions
from basketry.options.reading import ReadOptions
from basketry.options.study import StudyFiles, StudyOptions

if TYPE_CHECKING:
    from basketry.study import Study


@command(StudyOptions, StudyFiles, source="The data sets. Each file or quoted pattern is one.")
def study(request: Request) -> None:
    """Compare a support threshold with top items, as the paper does.

    Examples:
      basketry study orders.csv
      basketry study orders.csv --alpha 5 --gamma 8 --figures figures -o steps.csv
    """
    files = request.options(StudyFiles)
    if files.figures:
        require("vl_convert", "charts")
    result = _studied(request, files.paper)
    request.destination.protect(*result.inputs)
    if files.figures:
        paths = result.save_figures(files.figures, files.figure_format)
        request.say(f"Drew {', '.join(map(str, paths))}.")
    if request.destination.is_table:
        _print(request, result)
    else:
        request.emit(result)


def _studied(request: Request, paper: str | None) -> "Study":
    from basketry.study import run, run_paper

    options = request.given(StudyOptions)
    if paper and (request.files or request.given(ReadOptions)):
        raise BasketryError(f"{flag('paper')} reads its own data. Give no FILE or reading option.")
    if paper:
        return run_paper(paper, **options)
    if not request.files:
        raise BasketryError(
            f"Name the files of orders to study, or give {flag('paper', 'FOLDER')}."
        )
    short = [Path(file).name for file in request.files]
    names = short if len(set(short)) == len(short) else request.files
    data = {name: request.read([file]) for name, file in zip(names, request.files, strict=True)}
    return run(data, **options)


def _print(request: Request, result: "Study") -> None:
    """One table would be too wide to read, so a terminal gets three."""
    from basketry.results.summary import Summary
    from basketry.study.result import BOUNDS, BY_TOP_ITEMS, QUALITY

    if "rows" not in request.given(OutputOptions):
        request.destination.options = replace(request.destination.options, rows=len(result))
    by_items = result.frame.filter(thresholding=BY_TOP_ITEMS)
    tables = {
        "Growth of the rules, by support threshold and by top items.": result.table1(),
        "Upper bounds for the top items.": by_items.select("data", "beta", "rules", *BOUNDS),
        "Median quality.": result.frame.select("data", "thresholding", "beta", *QUALITY),
    }
    for number, (title, frame) in enumerate(tables.items(), 1):
        summary = result.summary if number == len(tables) else Summary()  # Its hint is said once.
        table = replace(result, frame=frame, summary=summary)
        request.emit(table, above=[*[""] * (number > 1), title], always=frame.columns)
