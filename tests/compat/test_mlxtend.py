import inspect
import warnings

import numpy as np
import pandas as pd
import pytest
from mlxtend import frequent_patterns as theirs
from mlxtend.preprocessing import TransactionEncoder

import basketry as bk
from basketry import compat
from basketry.compat.association import METRICS
from tests import cases

MINERS = "apriori", "fpgrowth", "fpmax", "hmine"
SHOP = [["tea", "jam", "tea"], ["tea"], [], ["oat", "jam", "tea"]]


def one_hot(baskets):
    encoder = TransactionEncoder()
    return pd.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_)


def supports(frame):
    assert list(frame.columns) == ["support", "itemsets"]
    assert frame["itemsets"].is_unique
    return dict(zip(frame["itemsets"], frame["support"], strict=True))


def assert_same_rules(*frames):
    def in_order(frame):
        keys = [(sorted(a), sorted(c)) for a, c in frame.iloc[:, :2].to_numpy()]
        return frame.iloc[sorted(range(len(keys)), key=keys.__getitem__)].reset_index(drop=True)

    pd.testing.assert_frame_equal(*map(in_order, frames), rtol=1e-9, check_dtype=len(frames[0]) > 0)


@pytest.fixture(autouse=True)
def _quiet_mlxtend():
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="mlxtend")
        yield


def test_signatures_are_mlxtends():
    def described(function):
        parameters = inspect.signature(function).parameters.values()
        return [(each.name, each.default, each.kind) for each in parameters]

    for name in (*MINERS, "association_rules"):
        assert described(getattr(compat, name)) == described(getattr(theirs, name))
    for name in "fit", "transform", "fit_transform", "inverse_transform", "get_feature_names_out":
        ours = getattr(compat.TransactionEncoder, name)
        assert described(ours) == described(getattr(TransactionEncoder, name))


@pytest.mark.parametrize("seed", range(16))
def test_itemsets_are_mlxtends(seed):
    frame = one_hot(cases.baskets(seed))
    options = {"min_support": 0.1003, "use_colnames": seed % 2, "max_len": [None, 2, 3][seed % 3]}
    pd.testing.assert_frame_equal(
        compat.apriori(frame, **options), theirs.apriori(frame, **options)
    )
    for name in MINERS:
        ours, expected = (getattr(each, name)(frame, **options) for each in (compat, theirs))
        assert supports(ours) == supports(expected), name


@pytest.mark.parametrize("seed", range(24))
def test_rules_are_mlxtends(seed):
    sets = theirs.apriori(one_hot(cases.baskets(seed)), 0.05, use_colnames=True, max_len=4)
    metric = METRICS[seed % 12]
    options = {
        "metric": metric,
        "min_threshold": {"leverage": -0.0101, "lift": 1.001}.get(metric, 0.3001),
    }
    # Where a measure is 0/0, rounding decides what mlxtend gives.
    sets = sets[
        [not any(sets[sets.support == 1].itemsets.map(each.issuperset)) for each in sets.itemsets]
    ]
    if len(sets):
        assert_same_rules(*(each.association_rules(sets, **options) for each in (compat, theirs)))


def test_an_item_in_every_basket_gets_mlxtends_values():
    sets = compat.apriori(one_hot([["bag", "tea"], ["bag"]]), use_colnames=True)
    assert_same_rules(*(each.association_rules(sets, min_threshold=0) for each in (compat, theirs)))


@pytest.mark.parametrize("change", [lambda s: s.round(3), lambda s: s**0.7, lambda s: s / np.pi])
def test_supports_that_are_no_counts(change):
    sets = compat.apriori(one_hot(SHOP + 3 * [["oat"]]), 0.1).sample(frac=1, random_state=0)
    sets["support"] = change(sets["support"])
    options = {"min_threshold": 0.3, "return_metrics": ["lift", "support", "jaccard", "leverage"]}
    assert_same_rules(*(each.association_rules(sets, **options) for each in (compat, theirs)))


@pytest.mark.parametrize("baskets", [SHOP, [["tea", "jam"]]])
def test_maximal_sets_give_rules_by_support_only(baskets):
    sets = compat.fpmax(one_hot(baskets), 0.25, use_colnames=True)
    options = {"support_only": True, "min_threshold": 0.25}
    assert_same_rules(*(each.association_rules(sets, **options) for each in (compat, theirs)))
    with pytest.raises(KeyError, match="support_only=True"):
        compat.association_rules(sets)


@pytest.mark.parametrize("name", MINERS)
def test_a_support_on_the_threshold_passes(name):
    frame = one_hot(7 * [["tea", "jam"]] + 93 * [["oat"]])
    found = supports(getattr(compat, name)(frame, 0.07, use_colnames=True))
    assert found[frozenset({"tea", "jam"})] == 0.07


def test_a_confidence_on_the_threshold_passes():
    sets = compat.apriori(one_hot(4 * [["tea", "jam"]] + [["tea"], ["oat"]]), 0.1, True)
    assert sorted(compat.association_rules(sets, min_threshold=0.8)["confidence"]) == [0.8, 1]


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame.astype(int),
        lambda frame: frame.astype(float),
        lambda frame: frame.astype(object),
        lambda frame: frame.astype("boolean"),
        lambda frame: frame.astype({"tea": "uint8"}),
        lambda frame: frame.astype(pd.SparseDtype(bool, False)),
        lambda frame: frame.astype(pd.SparseDtype(bool, True)),
        lambda frame: frame.astype(int).astype(pd.SparseDtype(int, 0)),
        lambda frame: frame.assign(never=False).iloc[::-1, ::-1].rename_axis("order"),
        lambda frame: pd.DataFrame(frame.to_numpy().copy("C"), columns=frame.columns, copy=False),
    ],
)
def test_any_one_hot_frame(convert):
    frame = one_hot(SHOP)
    expected = supports(theirs.apriori(frame, 0.25, True))
    assert supports(compat.apriori(convert(frame), 0.25, True)) == expected


def test_columns_may_have_any_name():
    frame = pd.DataFrame([[True, True]], columns=pd.MultiIndex.from_tuples([("a", 1), ("b", 2)]))
    rules = compat.association_rules(compat.fpgrowth(frame, use_colnames=True))
    assert set(rules["antecedents"]) == {frozenset([("a", 1)]), frozenset([("b", 2)])}


def test_nothing_frequent_is_an_empty_frame():
    frame = one_hot(SHOP)
    for nothing in frame, frame[:0], frame[[]], frame & False:
        assert supports(compat.apriori(nothing, 1)) == {}
    rules = compat.association_rules(compat.apriori(frame, max_len=1))
    assert (len(rules), list(rules)) == (0, ["antecedents", "consequents", *METRICS])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda frame: compat.fpgrowth(frame, null_values=True), "null_values=True is not"),
        (lambda frame: compat.fpmax(frame, null_values=True), "null_values=True is not"),
        (lambda frame: compat.association_rules(frame, null_values=True), "null_values=True"),
        (lambda frame: compat.apriori(frame, 0), "min_support"),
        (lambda frame: compat.apriori(SHOP), "pandas frame"),
        (lambda frame: compat.apriori(frame * 2), "it has 2"),
        (lambda frame: compat.apriori(frame.assign(order="A7")), "it has 'A7'"),
        (lambda frame: compat.apriori(frame.where(frame)), "missing values"),
        (lambda frame: compat.association_rules(frame), "columns 'support' and"),
        (lambda frame: compat.association_rules(compat.apriori(frame, 1)), "is empty"),
        (lambda frame: compat.association_rules(compat.apriori(frame), metric="x"), "no metric"),
        (lambda frame: compat.TransactionEncoder().transform(SHOP), "fit first"),
        (lambda frame: compat.TransactionEncoder().fit([["tea", np.nan]]), "none missing"),
    ],
)
def test_mistakes_are_both_kinds_of_error(call, message):
    with pytest.raises(ValueError, match=message) as raised:
        call(one_hot(SHOP))
    assert isinstance(raised.value, bk.BasketryError)


def test_the_encoder_is_mlxtends():
    ours, expected = compat.TransactionEncoder().fit(SHOP), TransactionEncoder().fit(SHOP)
    assert vars(ours) == vars(expected)
    dense, sparse = expected.transform(SHOP), ours.fit_transform(iter(SHOP), sparse=True)
    np.testing.assert_array_equal(ours.transform(SHOP), dense, strict=True)
    np.testing.assert_array_equal(sparse.toarray(), dense, strict=True)
    for matrix in dense, sparse:
        assert ours.inverse_transform(matrix) == expected.inverse_transform(dense)
    orders = pd.Series(SHOP, index=list("wxyz"))
    frames = (
        each.set_output(transform="pandas").fit_transform(orders) for each in (ours, expected)
    )
    pd.testing.assert_frame_equal(*frames)
    with pytest.raises(KeyError, match="'rye' was not"):
        ours.transform([["rye"]])


def test_a_script_on_groceries(shared):
    lines = (shared / "data/groceries.csv").read_text().splitlines()
    frame = one_hot([line.split(",") for line in lines])
    assert_same_rules(
        *(
            each.association_rules(each.fpgrowth(frame, 0.005, use_colnames=True), metric="lift")
            for each in (compat, theirs)
        )
    )
