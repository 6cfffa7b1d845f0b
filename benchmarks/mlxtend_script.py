"""``basketry mine`` as a script on mlxtend: ORDERS ALGORITHM SUPPORT OUTPUT."""

import csv
import math
import sys
from pathlib import Path

import pandas as pd
from mlxtend import frequent_patterns


def one_hot(path):
    if path.name == "groceries.csv":
        from mlxtend.preprocessing import TransactionEncoder

        with path.open(newline="") as file:
            rows = [[item for item in row if item] for row in csv.reader(file)]
        encoder = TransactionEncoder().fit(rows)
        return pd.DataFrame(encoder.transform(rows), columns=encoder.columns_)
    lines = pd.read_csv(path, dtype={"InvoiceNo": str, "StockCode": str})
    lines = lines[lines["Quantity"] > 0]
    codes = lines["StockCode"].str.upper().str.strip()
    return lines.groupby(["InvoiceNo", codes])["Quantity"].sum().unstack(fill_value=0) > 0


if __name__ == "__main__":
    orders, algorithm, support, output = sys.argv[1:]
    table = one_hot(Path(orders))
    # Half a basket lower, or a set that is exactly on the threshold can be lost.
    threshold = (math.ceil(float(support) * len(table)) - 0.5) / len(table)
    # Without low_memory, Apriori needs tens of gigabytes for Online Retail.
    settings = {"low_memory": table.shape[1] > 1000} if algorithm == "apriori" else {}
    sets = getattr(frequent_patterns, algorithm)(table, threshold, use_colnames=True, **settings)
    rules = frequent_patterns.association_rules(sets, len(table), metric="lift", min_threshold=1)
    rules.sort_values("leverage", ascending=False).to_csv(output, index=False)
