"""``basketry forecast`` and ``basketry study``."""

import pytest


def test_bounds_need_no_data(basketry):
    line = "forecast --top-items 50 --max-size 2 --known 10:82"
    assert "between 82 and 2,442 rules" in basketry(line).out
    summary = basketry(f"{line} --known 51:2182 --format json").json["summary"]
    assert (summary["lower"], summary["upper"], summary["upper_bound"]) == (2082, 2182, 2450)
    assert "between 82 and 2,450" in basketry(f"{line} --min-count item").out
    assert "top 32 items give at most 992" in basketry("forecast --max-rules 1000").out


def test_the_table_agrees_with_mining(basketry):
    options = "orders.csv --top-items 40 --min-lift 1"
    rules = len(basketry(f"mine {options} --format csv").rows)
    rows = basketry(f"forecast {options} --format csv").rows
    assert [int(row["top_items"]) for row in rows] == list(range(1, 41))
    assert int(rows[-1]["rules"]) == rules
    shown = basketry(f"forecast {options}").out
    assert f"The top 40 items give exactly {rules:,} rules." in shown
    assert shown.split()[-2:] == [f"{rules:,}", "1,560"]


def test_saved_results_narrow_the_bounds_and_are_never_written_over(basketry):
    assert basketry("mine tea.csv --top-items 3 -o r.parquet").status == 0
    line = "forecast tea.csv --top-items 3 --no-exact --previous r.parquet"
    assert "exactly 6 rules" in basketry(line).out
    assert "is an input" in basketry(f"{line} -o r.parquet").err
    assert "it had no --min-lift" in basketry(f"{line} --min-lift 1").err


def test_a_study_gives_data_and_figures(basketry, folder):
    line = "study orders.csv tea.csv --alpha 2 --gamma 3"
    rows = basketry(f"{line} --format csv --figures new/figures --figure-format svg").rows
    assert [row["data"] for row in rows] == ["orders.csv"] * 6 + ["tea.csv"] * 6
    drawn = {path.name: path.read_text() for path in (folder / "new/figures").iterdir()}
    assert sorted(drawn) == ["study-bounds.svg", "study-growth.svg", "study-quality.svg"]
    assert all("orders.csv" in svg for svg in drawn.values())
    assert basketry(line).out.count("tea.csv") == 3 + 3 + 6


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("forecast", "--top-items 50"),
        ("forecast --top-items 50 --known 10", "such as 50:2114"),
        ("forecast --top-items 50 --known 10:91", "impossible"),
        ("forecast --top-items 50 --known 10:80 --known 10:82", "two counts"),
        ("forecast --top-items 50 --known 10:82 --kind closed", "proves nothing"),
        ("forecast --top-items 50 --containing tea", "needs the data"),
        ("forecast --top-items 9999999999", "up to 1,000,000 items"),
        ("forecast tea.csv --known 2:2", "--previous"),
        ("study", "--paper"),
        ("study tea.csv", "Lower --alpha"),
        ("study tea.csv --alpha 1", "at least 2"),
        ("study tea.csv --alpha 2 -o tea.csv", "is an input"),
        ("study tea.csv --alpha 2 --figures tea.csv", "could not be written"),
        ("study --paper .", "lacks groceries.csv"),
        ("study tea.csv --paper .", "its own data"),
    ],
)
def test_mistakes_name_the_cause(basketry, line, said):
    outcome = basketry(line)
    assert (outcome.status, outcome.out) == (2, "")
    assert said in outcome.err
