"""Damaged input gives baskets or a BasketryError, and sound CSV what Python's own reader finds."""

import csv
import io
import random
from contextlib import suppress

import pytest

import basketry as bk
from basketry.reading import preview
from basketry.reading.inspection import inspect
from basketry.reading.sources import text as text_source
from tests.reading.test_layouts import ASKED, RECOGNISED
from tests.reading.test_sources import FORMATS, TABLES
from tests.reading.views import contents

ROUNDS = 200
SEEDS = {
    "a.csv": [text for text, _ in (*RECOGNISED.values(), *ASKED.values())],
    "b.csv": [
        "order;sku;name;qty;price;date;store;status\n1;T;tea;1,5;2,50;13.01.2024 10:00;a;paid\n"
        "1;J;jam;1;(3);13.01.2024;a;\n2;T;tea;-1;2,50;Jan 14, 2024;b;void\n"
    ],
    "a.dat": ["1 2 3\n2 3\n4\n", "@CONVERTED_FROM_TEXT\n@ITEM=1=tea\n@ITEM=2=jam\n1 2\n2\n"],
    "a.arff": [
        "@relation r\n@attribute 'a b' {x,'y, z'}\n@attribute n real\n@data\nx,1 % c\n'y, z',?\n",
        "@relation r\n@attribute tea {0,1}\n@attribute jam {0,1}\n@data\n{0 1, 1 1}\n{1 1}\n{}\n",
    ],
    "a.jsonl": [
        '{"order": 1, "items": ["tea", "jam"]}\n{"order": 2, "items": []}\n',
        '{"order": 1, "item": "tea", "qty": 1}\n{"order": 1, "item": 7, "qty": null}\n',
        '[{"id": 1, "line_items": [{"sku": "T", "name": "tea"}]}, {"id": 2, "line_items": []}]',
        '["tea", "jam"]\n[1, 2]\n',
    ],
    **{
        name: [FORMATS[name](table[:5]) for table in TABLES.values()]
        for name in ("a.xlsx", "a.csv.gz", "a.zip", "unicode.txt")
    },
}
PIECES = [
    *(bytes([byte]) for byte in b"\"',;|\t\r\n \0\\{}[]?%@=-.:019\xe9\xff"),
    *(b'""', b"\r\n", b"\xef\xbb\xbf", b"\xff\xfe", b"\xc2\xa0", b"9" * 30, b"1e999", b"null"),
    *(b"order", b"item", b"Total", b"sep=", "\u0663\u00b2".encode()),
]
OPTIONS = [{}] * 8 + [
    *({"layout": layout} for layout in ("lines", "baskets", "onehot", "attributes")),
    *({"header": True}, {"header": False}, {"exact_labels": True}, {"fill_down": True}),
    *({"item_separator": ","}, {"skip_rows": 1}, {"basket": 1, "item": 2}, {"exclude": "tea"}),
]


def damaged(data, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        new = chance.choice([b"", chance.choice(PIECES), chance.choice(PIECES), data[:at][-9:]])
        data = data[:at] + new + data[at + chance.choice([0, 0, 0, 1, 1, 5, 99]) :]
    return data


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files(save, name):
    chance = random.Random(name)
    for _ in range(ROUNDS * (4 if name == "a.csv" else 1) // 2):
        seed, options = chance.choice(SEEDS[name]), chance.choice(OPTIONS)
        path = save(damaged(seed.encode() if isinstance(seed, str) else seed, chance), name)
        preview(path)
        with suppress(bk.BasketryError):
            baskets = bk.read(path, **options)
            assert (
                len(contents(baskets)) == len(baskets.ids()) == inspect(baskets).summary["baskets"]
            )
            for detail in (baskets.revenue, baskets.dates, baskets.segments):
                with suppress(bk.BasketryError):
                    detail()


@pytest.mark.parametrize("layout", ["lines", "baskets"])
def test_sound_csv_is_read_as_it_was_written(save, monkeypatch, layout):
    monkeypatch.setattr(text_source, "FIRST_BYTES", 64)
    monkeypatch.setattr(text_source, "BLOCK_BYTES", 300)
    chance = random.Random(layout)
    for _ in range(ROUNDS // 4):
        letters = chance.choice(["019", "09:/", 'ab",;\né茶', "a"])
        labels = ["".join(chance.choices(letters, k=chance.randint(1, 18))) for _ in range(40)]
        labels = [label for label in labels if label.strip()]
        orders = [chance.sample(labels, chance.randint(1, 5)) for _ in range(40)]
        rows = orders
        if layout == "lines":
            rows = [(item, n) for n, order in enumerate(orders) for item in order]
        delimiter, out = chance.choice(",;\t"), io.StringIO()
        csv.writer(
            out,
            delimiter=delimiter,
            lineterminator=chance.choice(["\n", "\r\n"]),
            quoting=chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
        ).writerows(rows)
        columns = {"item": 1, "basket": 2} if layout == "lines" else {}
        baskets = bk.read(
            save(out.getvalue()), layout=layout, delimiter=delimiter, header=False, skip_rows=0,
            exact_labels=True, **columns,
        )  # fmt: skip
        assert contents(baskets) == [set(order) for order in orders]
