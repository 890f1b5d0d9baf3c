import pandas as pd
import pytest

from pavedesk.storage.records import decode, encode


@pytest.mark.parametrize("dtype", ["category", "object", "str", "float64", "Int64", "datetime64[us]"])
@pytest.mark.parametrize("rows", [0, 2])
def test_a_column_that_holds_nothing_is_stored(dtype, rows):
    table = pd.DataFrame({"section": range(rows), "nothing": pd.Series([None] * rows, dtype=dtype)})
    (back,) = decode(encode((table,), {}), "any", tuple[pd.DataFrame])
    assert back["section"].tolist() == list(range(rows))
    assert back["nothing"].isna().sum() == rows
