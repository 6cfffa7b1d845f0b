import random

import polars as pl
import pytest

import basketry as bk

SHOP = 3 * [["tea", "jam"]] + 2 * [["oat", "jam"]] + [["tea", "oat"], ["rye"]]


def by_brute_force(rules, basket, n, by):
    rows = rules.select(by, "count", "consequent", "antecedent").rows()
    best_first = sorted(rows, key=lambda row: (-row[0], -row[1], row[3], row[2]))
    found, sides = {}, {(tuple(left), tuple(right)) for _, _, right, left in rows}
    for value, _, right, left in best_first:
        for item in right if set(left) <= set(basket) else []:
            if item not in basket and (right == [item] or (tuple(left), (item,)) not in sides):
                found.setdefault(item, (item, value, left, right))
    return list(found.values())[:n]


@pytest.mark.parametrize("by", ["score", "lift"])
def test_one_basket_and_many_agree_with_brute_force(case, by):
    baskets, rules = case
    rules = rules.filter(min_lift=1) if by == "lift" else rules
    rng, columns = random.Random(len(baskets)), ["item", "score", "antecedent", "consequent"]
    asked = [rng.sample(basket, rng.randint(0, len(basket))) for basket in baskets[1:6]]
    asked.append(baskets[0][:1])
    n = rng.choice([1, 2, 50])
    bulk = rules.recommend_all(asked, n, by).to_polars()
    for number, basket in enumerate(asked, 1):
        expected = by_brute_force(rules, basket, n, by)
        assert rules.recommend(basket, n, by)[columns].rows() == expected
        rows = bulk.filter(basket=number)
        assert rows[columns].rows() == expected
        assert rows["rank"].to_list() == list(range(1, len(expected) + 1))


def test_an_item_is_suggested_once_and_never_from_the_basket():
    found = bk.mine(SHOP, min_count=1).recommend({"tea", "oat"})
    assert found.columns[0] == "item"
    assert found["item"].to_list() == ["jam"]


def test_an_item_does_not_ride_on_another_in_a_consequent():
    baskets = 20 * [["tea", "pot", "milk"]] + 20 * [["tea", "pot"]] + 60 * [["milk"]]
    found = bk.mine(baskets, min_count=1).recommend("tea", by="lift")
    assert found["consequent", "lift"].rows() == [(["pot"], 2.5), (["milk"], 0.625)]


def test_saved_rules_recommend_the_same(case, reopened):
    baskets, rules = case
    assert reopened(rules).recommend_all(baskets).to_polars().rows() == (
        rules.recommend_all(baskets).to_polars().rows()
    )


def test_unknown_items_are_skipped_and_only_unknown_ones_warn():
    rules = bk.mine(SHOP, min_count=1)
    assert rules.recommend(["tea", "new", None, "tea"]).equals(rules.recommend("tea"))
    assert rules.recommender().unknown(["tea", "new"]) == ["new"]
    with pytest.warns(UserWarning, match="Did you mean 'tea'"):
        nothing = rules.recommend(["teas"])
    assert nothing.is_empty()
    assert nothing.schema == rules.recommend("tea").schema == rules.recommend([]).schema


def test_items_are_found_as_they_were_read(tmp_path, reopened):
    earlier, later = tmp_path / "earlier.csv", tmp_path / "later.csv"
    earlier.write_text("order,sku,description\n1,T1,Green Tea\n1,J1,Jam\n2,T1,Green Tea\n")
    later.write_text("order,sku,description\nA7,T1,Tea (green)\nA8,X9,Rye\n")
    rules = bk.mine(earlier)
    for typed in "Green Tea", " green  TEA", "T1":
        assert rules.recommend([typed])["item"].to_list() == ["Jam"]
        assert rules.recommend_all([[typed]]).select("item").rows() == [("Jam",)]
    assert reopened(rules).recommend(["GREEN TEA"])["item"].to_list() == ["Jam"]
    assert rules.recommend_all(later).select("order", "item").rows() == [("A7", "Jam")]
    assert bk.mine([[1, 2]]).recommend(["1"])["item"].to_list() == [2]
    assert bk.mine([["1", "2"]]).recommend([1])["item"].to_list() == ["2"]


def test_typed_labels_that_differ_in_case_stay_apart(reopened):
    rules = reopened(bk.mine([["tea", "jam"]]))
    assert "hint" in rules.recommend_all([["TEA"]]).summary


def test_an_id_column_may_share_a_name_with_ours():
    lines = pl.DataFrame({"count": [5], "product": ["tea"]})
    table = bk.mine(SHOP).recommend_all(bk.read(lines, basket="count", item="product"), 1)
    assert table.select("basket_count", "item", "count").rows() == [(5, "jam", 3)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["tea"], 0), "n must be"),
        ((["tea"], 5, "lfit"), "Did you mean 'lift'"),
        ((["tea"], 5, "antecedent"), "must name a measure"),
        ((["tea"], 5, ["lift"]), "must name a measure"),
        ((SHOP,), "recommend_all"),
        (([{"item": "tea"}],), "recommend_all"),
        ((bk.read(SHOP),), "recommend_all"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(bk.BasketryError, match=message):
        bk.mine(SHOP).recommend(*arguments)
