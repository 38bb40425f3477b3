"""Data sets, and their replacement."""

from collections import deque
from typing import Any

import numpy as np
import pytest
import sources

import fitcl

LOOK_UP = "int fitness(const int *x, int n, const int table[][3]) { return table[x[0]][x[1]]; }"
ITEMS = """
struct item { char count; double price; short sizes[2]; };
double fitness(const int *x, int n, const struct item *items)
{
    return items[x[0]].count * items[x[0]].price + items[x[0]].sizes[1];
}"""
PACKED_ITEM = np.dtype([("count", "i1"), ("price", ">f8"), ("sizes", "i2", 2)])
TABLE = np.arange(6).reshape(2, 3)


@pytest.fixture(scope="module")
def look_up() -> fitcl.Function:
    return fitcl.Function(LOOK_UP, genes=2, data={"table": TABLE})


@pytest.mark.parametrize("given", ["f2", "f4", ">f8", "g", "i8", "u1", "O"])
def test_data_of_any_type_reaches_the_parameters_type(given: str) -> None:
    score = fitcl.Function(sources.WEIGHTED, genes=3, data={"weights": np.array([1, 2, 3], given)})
    assert score([1, 10, 100]) == 321
    score.set_data("weights", np.array([4, 0, 5, 0, 6], given)[::2])
    assert score([1, 10, 100]) == 654


def test_a_table_is_read_by_rows_in_any_order() -> None:
    score = fitcl.Function(LOOK_UP, genes=2, data={"table": np.asfortranarray(TABLE)})
    assert score([[0, 2], [1, 0]]).tolist() == [2, 3]
    score.set_data("table", np.asfortranarray(10.0 * TABLE))
    assert score([[0, 2], [1, 0]]).tolist() == [20, 30]


def test_a_structured_array_is_laid_out_as_c_structs() -> None:
    items = np.array([(2, 1.5, [0, 10]), (3, 0.25, [0, 20])], PACKED_ITEM)
    score = fitcl.Function(ITEMS, genes=1, data={"items": items})
    assert score([[0], [1]]).tolist() == [13, 20.75]
    score.set_data("items", items[::-1])
    assert score([[0], [1]]).tolist() == [20.75, 13]


PAIR = """struct item { double weight, value; };
double fitness(const int *x, const struct item *item)
{ return item[*x].value - item[*x].weight; }"""


@pytest.mark.parametrize(
    ("row", "fields"),
    [
        ((2, 10.5), [("weight", "i8"), ("value", "f8")]),
        ((10.5, 2), [("value", "f4"), ("weight", "u1")]),
        ((7, 10.5, 2), [("index", "i8"), ("value", "f8"), ("weight", "O")]),
        ((2, 10.5), [("f0", "i2"), ("f1", ">f8")]),
    ],
)
def test_fields_go_to_the_members_of_their_names(row: Any, fields: Any) -> None:
    assert fitcl.Function(PAIR, genes=1, data={"item": np.array([row] * 2, fields)})([1]) == 8.5


def test_structs_may_nest_hold_text_and_go_to_a_global() -> None:
    source = """struct town { char name[6]; struct { float x, y; } at[2]; struct { int size; }; };
        struct town towns[4];
        double fitness(const int *x)
        { return towns[*x].name[1] + towns[*x].at[1].y * towns[*x].size; }"""
    fields = [("size", "f8"), ("at", [("y", "i8"), ("x", "i8")], 2), ("name", "U9")]
    towns = np.array([(1, [(0, 0)] * 2, ""), (100, [(1, 2), (3, 4)], "Bath")], fields)
    assert fitcl.Function(source, genes=1, data={"towns": towns})([1]) == ord("a") + 300


@pytest.mark.parametrize(
    ("row", "fields", "message"),
    [
        ((1, 2), [("count", "i1"), ("price", "f8")], "no field for the member `sizes`"),
        ((1, 2, 3), [("price", "f8"), ("n", "i1"), ("sizes", "i2")], "member `count`"),
        ((1, 2, 3), [("count", "i1"), ("price", "f8"), ("sizes", "i2")], '"sizes", has 1 values'),
        ((0.5, 2, 3), [("count", "f4"), ("price", "f8"), ("sizes", "i2", 2)], '"count", has 0.5'),
    ],
)
def test_a_field_that_does_not_suit_is_named(row: Any, fields: Any, message: str) -> None:
    with pytest.raises(fitcl.Error, match=message):
        fitcl.Function(ITEMS, genes=1, data={"items": np.array([row], fields)})


class Variable:
    """Yields an array, as a netCDF variable does."""

    mask = True

    def __init__(self, values: Any) -> None:
        self.values = values

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return self.values


GAPS = np.ma.masked_equal([0, -9999, 2], -9999)


@pytest.mark.parametrize(
    "table",
    [
        [GAPS, GAPS],
        deque([(0, 1, 2), [0, np.ma.masked, 2]]),
        Variable(np.ma.stack([GAPS, GAPS])),
        [[0, 1, 2], Variable(GAPS)],
        np.ma.array(np.zeros(2, "i4,i4"), mask=np.array([(0, 0), (0, 1)], "?,?")),
    ],
)
def test_a_mask_is_never_dropped(table: Any) -> None:
    with pytest.raises(fitcl.Error, match="masked values"):
        fitcl.Function(LOOK_UP, genes=2, data={"table": table})


class OnGpu:
    """Like a CuPy array, it leaves its device only when DLPack asks for the CPU."""

    def __init__(self, values: Any) -> None:
        self.values = values

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        raise TypeError("implicit conversion is not allowed")

    def __dlpack_device__(self) -> tuple[int, int]:
        return 2, 0

    def __dlpack__(self, *, dl_device: Any = None, **options: Any) -> Any:
        if dl_device != (1, 0) or self.values is None:
            raise BufferError("it stays on the GPU")
        return np.array(self.values).__dlpack__(**options)


def test_arrays_on_a_gpu_are_fetched() -> None:
    table: Any = OnGpu(TABLE)
    rows: Any = [OnGpu([0, 2]), OnGpu([1, 1])]
    score = fitcl.Function(LOOK_UP, genes=2, data={"table": table})
    assert score(rows).tolist() == [2, 4]
    rows[0].values = None
    with pytest.raises(fitcl.Error, match="DLPack cannot fetch it: it stays on the GPU"):
        score(rows)
    assert score(Variable(np.ma.array([1, 2]))) == 5


def test_data_goes_to_the_parameter_or_global_of_its_name() -> None:
    source = """static float table[8];
        double fitness(const int *x, const int *a, double b) { return *a + b * table[*x]; }"""
    score = fitcl.Function(source, genes=1, data={"table": [2, 4], "b": 0.5, "a": 1})
    assert score([[0], [1]]).tolist() == [2, 3]
    score.set_data("b", 10)
    score.set_data("table", [3, 5])
    assert score([[0], [1]]).tolist() == [31, 51]
    with pytest.raises(fitcl.Error, match="by its position, c goes to the parameter a"):
        fitcl.Function(source, genes=1, data={"c": 0.5, "b": 1})


def test_structs_are_not_taken_for_numbers() -> None:
    with pytest.raises(fitcl.Error, match="structured array, but the function takes it as float64"):
        fitcl.Function(sources.WEIGHTED, genes=3, data={"weights": np.zeros(3, PACKED_ITEM)})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "there is none for `table`"),
        ({"table": []}, '"table" is empty'),
        ({"table": TABLE.T}, "has 3 values, but data set table has 2 columns"),
        ({"table": TABLE + 0.5}, r"cannot hold 0\.5"),
        ({"table": ["one"]}, "must hold real numbers"),
        ({"table": None}, "must be an array or a list, not NoneType"),
        ({"my table": TABLE}, "must be an identifier"),
    ],
)
def test_data_that_does_not_suit_is_refused(data: Any, message: str) -> None:
    with pytest.raises(fitcl.Error, match=message):
        fitcl.Function(LOOK_UP, genes=2, data=data)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("tabel", TABLE, r"no data set 'tabel'; the function has \['table'\]"),
        ("table", TABLE.T, "has 2 x 3 values, not 3 x 2"),
        ("table", TABLE + 0.5, r"0\.5 at \[0, 0\]"),
    ],
)
def test_a_refused_replacement_changes_nothing(
    look_up: fitcl.Function, name: str, values: Any, message: str
) -> None:
    with pytest.raises(fitcl.Error, match=message):
        look_up.set_data(name, values)
    assert look_up([1, 2]) == 5


def test_a_failed_guard_names_the_line_and_the_individual(look_up: fitcl.Function) -> None:
    with pytest.raises(fitcl.Error, match=r"source:1: index 7 is .*`table`.* individual 1"):
        look_up([[0, 0], [7, 0]])
    assert look_up([1, 1]) == 4
