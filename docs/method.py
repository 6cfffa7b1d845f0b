"""Regenerate the tables and figures of method.md: ``python docs/method.py FOLDER``."""

import argparse
import re
from pathlib import Path

import polars as pl

from basketry import BasketryError, study
from basketry.study.paper import FILES, PRINTED, STAND_IN
from basketry.study.result import BY_SUPPORT, BY_TOP_ITEMS, QUALITY

PAGE = Path(__file__).with_name("method.md")


def filled(page, result):
    """The page, with each block between ``<!-- name -->`` and ``<!-- end -->`` written anew."""
    blocks = {"table 1": table1, "differences": differences, "quality": quality}
    return re.sub(
        r"<!-- ([\w ]+) -->\n.*?<!-- end -->",
        lambda found: f"<!-- {found[1]} -->\n{blocks[found[1]](result)}\n<!-- end -->",
        page,
        flags=re.DOTALL,
    )


def table1(result):
    sides = [f"{way}: {name}" for way in ("support", "top") for name in ("items", "rules")]
    heading = ["data", "β", *sides[:2], "growth", "printed", *sides[2:], "growth", "printed"]
    formats = ["", "", *[",", ",", ",.2f", ",.2f"] * 2]
    return markdown(heading, result.table1().rows(), formats)


def differences(result):
    steps = result.frame.filter(pl.col("data").is_in(list(FILES)), pl.col("beta") > 1)
    times = pl.col("growth") / pl.col("printed")
    same = steps.filter(pl.col("growth").round(2) == pl.col("printed"))
    far = steps.filter(times > 2)
    near = steps.filter(times <= 2)
    (gap,) = near.select((times - 1).abs().max()).row(0)
    last = steps.filter(pl.col("beta") == pl.col("beta").max())
    support, top = (last.filter(thresholding=way)["growth"] for way in (BY_SUPPORT, BY_TOP_ITEMS))
    *_, private = PRINTED.values()
    generated = result.frame.filter(data=STAND_IN, beta=5)["growth"]
    return "\n".join(
        [
            f"- Of the {len(steps)} printed ratios for the public data sets past β = 1, "
            f"{len(same)} match ours to the digit, and {len(near) - len(same)} more lie within "
            f"{gap:.1%}.",
            f"- The other {len(far)} are the support ratios of {', '.join(far['data'].unique())}. "
            f"Ours are {far.select(times.mean()).item():.1f} times the printed ones.",
            f"- The paper's conclusion stands. At β = 5 the rules have grown {top.min():.1f} to "
            f"{top.max():.1f} times with top items, and {support.min():,.0f} to "
            f"{support.max():,.0f} times with a support threshold.",
            f"- For its private data the paper prints {private[4]:,.2f} (support) and "
            f"{private[9]:.2f} (top items) at β = 5. The generated baskets give "
            f"{generated[0]:,.2f} and {generated[1]:.2f}. They share only its shape, so they "
            "neither confirm nor contradict those figures.",
        ]
    )


def quality(result):
    first = (pl.col("beta") == 1) & (pl.col("thresholding") == BY_SUPPORT)
    step = pl.when(first).then(pl.lit("β = 1")).otherwise(pl.format("β = 5, {}", "thresholding"))
    rows = result.frame.filter(first | (pl.col("beta") == 5)).select("data", step, *QUALITY).rows()
    heading = ["data", "step", *(name.replace("_", " ") for name in QUALITY)]
    return markdown(heading, rows, ["", "", ".1%", ".2f", ".1%", ".3f"])


def markdown(heading, rows, formats):
    rule = ["---:" if pattern else "---" for pattern in formats]
    cells = (
        ["" if value is None else format(value, f) for value, f in zip(row, formats, strict=True)]
        for row in rows
    )
    return "\n".join(f"| {' | '.join(line)} |" for line in (heading, rule, *cells))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="the four public data sets, as method.md lays them out")
    try:
        result = study.run_paper(parser.parse_args().folder)
    except BasketryError as error:
        parser.error(str(error))
    result.save_figures(PAGE.with_name("images"), "svg")
    PAGE.write_text(filled(PAGE.read_text("utf-8"), result), "utf-8")


if __name__ == "__main__":
    main()
