"""Data sets, and their replacement."""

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


def test_structs_of_another_size_are_refused() -> None:
    source = """struct item { int weight; float value; };
                float fitness(const int *x, const struct item *items) { return items[*x].value; }"""
    items = np.zeros(2, [("weight", "i8"), ("value", "f8")])
    with pytest.raises(fitcl.Error, match="structs of 8 bytes, but a row of data set items has 16"):
        fitcl.Function(source, genes=1, data={"items": items})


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
