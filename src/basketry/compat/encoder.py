"""Lists of items to a one-hot matrix, and back."""

# ruff: noqa: N803 (mlxtend names its argument X)

import itertools
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from basketry.compat.conventions import BadValue, MissingKey, numbered
from basketry.errors import require
from basketry.options.checks import one_of


class TransactionEncoder:
    """As mlxtend's. ``basketry.read`` takes the lists themselves, and needs no matrix."""

    columns_: list[Any]
    columns_mapping_: dict[Any, int]
    _output = "default"

    def fit(self, X: Iterable[Iterable[Any]]) -> Self:
        """Learn the items. ``columns_`` has them in order."""
        try:
            self.columns_ = sorted(set(itertools.chain.from_iterable(X)))
        except TypeError as error:
            raise BadValue(
                f"Give each basket as a list of items of one type, with none missing: {error}."
            ) from None
        self.columns_mapping_ = {item: column for column, item in enumerate(self.columns_)}
        return self

    def transform(self, X: Iterable[Any], sparse: bool = False) -> Any:
        """A matrix of booleans with a row for each basket: NumPy's, or SciPy's if ``sparse``."""
        baskets = list(X)
        shape = len(baskets), len(self.get_feature_names_out())
        try:
            offsets, columns = numbered(baskets, self.columns_mapping_)
        except KeyError as error:
            raise MissingKey(f"The item {error} was not in the baskets given to fit.") from None
        rows = np.repeat(np.arange(len(baskets)), np.diff(offsets))
        if sparse:
            from scipy.sparse import csr_matrix

            return csr_matrix((np.ones(len(rows), np.bool_), (rows, columns)), shape)
        matrix = np.zeros(shape, np.bool_, "F")  # By column, as pandas will copy it.
        matrix[rows, columns] = True
        if self._output == "default":
            return matrix
        index = X.index if hasattr(X, "iloc") else None  # type: ignore[attr-defined]
        return require("pandas", "pandas").DataFrame(matrix, index, self.columns_, copy=False)

    def fit_transform(self, X: Iterable[Any], sparse: bool = False) -> Any:
        baskets = X if hasattr(X, "__len__") else list(X)
        return self.fit(baskets).transform(baskets, sparse)

    def inverse_transform(self, array: Any) -> list[list[Any]]:
        """The items of each row of a matrix."""
        matrix = array if hasattr(array, "tocsr") else np.asarray(array)
        rows, columns = matrix.nonzero()
        items = self.get_feature_names_out()[columns[np.lexsort((columns, rows))]].tolist()
        ends = np.bincount(rows, minlength=matrix.shape[0]).cumsum().tolist()
        return [items[start:end] for start, end in itertools.pairwise([0, *ends])]

    def get_feature_names_out(self) -> NDArray[np.object_]:
        if not hasattr(self, "columns_"):
            raise BadValue("This encoder knows no items yet. Call fit first.")
        return np.fromiter(self.columns_, object, len(self.columns_))

    def set_output(self, *, transform: str | None = None) -> Self:
        """With ``transform="pandas"``, a dense matrix comes as a frame with named columns."""
        self._output = one_of("transform", transform or self._output, ("default", "pandas"))
        return self
