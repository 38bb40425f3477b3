"""Which arrays a function takes, and what it gives back."""

import tracemalloc
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
import pytest
import sources
from numpy.testing import assert_array_equal

import fitcl

GENOMES = np.random.default_rng(1).integers(0, 100, (37, 3)).astype(np.float64)


@cache
def echo(gene: str) -> fitcl.Function:
    return fitcl.Function(sources.ECHO, genes=3, defines={"GENE": gene})


def misaligned(array: Any) -> Any:
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def field_of_records(array: Any) -> Any:
    records = np.zeros(len(array), [("genes", float, 3), ("age", float)])
    records["genes"] = array
    return records["genes"]


IN_PLACE: dict[str, Callable[[Any], Any]] = {
    "dense": lambda array: array,
    "every other row": lambda array: array[::2],
    "first columns": lambda array: np.hstack([array, array])[:, 1:4],
    "field of records": field_of_records,
    "read-only": lambda array: np.frombuffer(array.tobytes()).reshape(-1, 3),
    "memoryview": memoryview,
}
COPIED: dict[str, Callable[[Any], Any]] = {
    "Fortran's order": np.asfortranarray,
    "reversed rows": lambda array: array[::-1],
    "reversed genes": lambda array: array[:, ::-1],
    "broadcast": lambda array: np.broadcast_to(array[0], (5, 3)),
    "overlapping": lambda array: np.lib.stride_tricks.sliding_window_view(array.ravel(), 3),
    "misaligned": misaligned,
    "lists": lambda array: array.tolist(),
    "list of arrays": list,
    "nothing masked": np.ma.masked_invalid,
}


@pytest.mark.parametrize("layout", IN_PLACE | COPIED)
def test_every_layout_gives_the_same_scores(layout: str) -> None:
    population = (IN_PLACE | COPIED)[layout](GENOMES)
    assert_array_equal(echo("double")(population), np.array(population), strict=True)


@pytest.mark.parametrize("layout", IN_PLACE)
def test_an_array_that_fits_is_not_copied(layout: str) -> None:
    score = fitcl.Function(sources.WEIGHTED, genes=3, data={"weights": [1, 1, 1]})
    population = IN_PLACE[layout](np.ones((100_000, 3)))
    tracemalloc.start()
    scores = score(population)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert scores.nbytes <= peak < 2 * scores.nbytes


@pytest.mark.parametrize("gene", ["double", "int"])
@pytest.mark.parametrize("given", [*"bBhHiIlLqQefdgO", ">f8", ">i4"])
def test_every_number_type_is_converted(given: str, gene: str) -> None:
    assert_array_equal(echo(gene)(GENOMES.astype(given)), GENOMES)


@pytest.mark.parametrize(
    ("gene", "population", "expected"),
    [
        ("float", [[0.1, -np.inf, np.nan]], np.array([[0.1, -np.inf, np.nan]], np.float32)),
        ("double", [[Fraction(1, 4), Decimal(2), 2**70]], np.array([[0.25, 2, 2.0**70]])),
        ("unsigned char", [[True, False, True]], np.array([[1, 0, 1]], np.uint8)),
        ("unsigned long", [[2**64 - 1, 1, 0]], np.array([[2**64 - 1, 1, 0]], np.uint64)),
    ],
)
def test_scores_keep_their_type(gene: str, population: Any, expected: Any) -> None:
    assert_array_equal(echo(gene)(population), expected, strict=True)


def test_one_genome_gives_one_score() -> None:
    score = fitcl.Function(sources.WEIGHTED, genes=3, data={"weights": [1, 10, 100]})
    assert isinstance(score([1, 2, 3]), float)
    assert score([1, 2, 3]) == 321
    assert score(np.arange(6.0)[1::2]) == 531
    assert score([[1, 2, 3]]).shape == (1,)
    assert echo("int")([1, 2, 3]).tolist() == [1, 2, 3]


@pytest.mark.parametrize("population", [[], np.empty((0, 3)), np.empty((0, 3), "i4", order="F")])
def test_no_genomes_give_no_scores(population: Any) -> None:
    assert echo("int")(population).shape == (0, 3)


@pytest.mark.parametrize(
    ("gene", "population", "message"),
    [
        ("int", [[1, 2, 3], [4, 5.5, 6]], r"5\.5 at \[1, 1\], which .* int32 cannot hold"),
        ("int", [1, 2, np.nan], "nan at"),
        ("int", [1, 2, 2**31], "2147483648 at"),
        ("int", [1, 2, 2**80], "int32 cannot hold"),
        ("unsigned long", [1, 2, -1], "-1 at"),
        ("unsigned long", [1, 2, Fraction(1, 2)], r"Fraction\(1, 2\) at"),
        ("float", [1, 2, 1e39], r"1e\+39 at"),
        ("float", [1, 2, 2**24 + 1], "16777217 at"),
        ("double", [1, 2, 2**53 + 1], "9007199254740993 at"),
        ("double", [1, 2, 3j], "must hold real numbers, but its type is complex128"),
        ("double", ["1", "2", "3"], "must hold real numbers"),
        ("double", [1, 2, None], "None at .* is no number"),
        ("double", [[1, 2, 3], [4]], "rows of one length"),
        ("double", np.ma.masked_equal([1, 2, 3], 2), "masked values"),
        ("double", np.ones((5, 4)), r"shape \(5, 4\), but the function takes \(count, 3\)"),
        ("double", np.ones((3, 5)), r"pass population\.T"),
        ("double", np.ones((2, 2, 3)), r"shape \(2, 2, 3\)"),
        ("double", np.ones(6), r"shape \(6,\)"),
        ("double", iter([1, 2, 3]), "must be an array or a list, not list_iterator"),
        ("double", 1.0, r"shape \(\)"),
    ],
)
def test_a_population_that_does_not_suit_is_refused(
    gene: str, population: Any, message: str
) -> None:
    with pytest.raises(fitcl.Error, match=message) as caught:
        echo(gene)(population)
    assert isinstance(caught.value, ValueError)
