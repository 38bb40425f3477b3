"""The examples, against the real packages, and what the manual quotes of them."""

import runpy
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose

TOP = Path(__file__).parents[2]
EXAMPLES = TOP / "examples" / "python"

# The packages have warnings of their own.
pytestmark = pytest.mark.filterwarnings("default")


def run(name: str) -> dict[str, Any]:
    return runpy.run_path(str(EXAMPLES / name))


def test_scipy_finds_the_parameters_of_the_wave() -> None:
    assert_allclose(run("scipy_curve_fit.py")["result"].x, [2, 0.5, 3], rtol=1e-5)


def test_pymoo_finds_the_known_front_within_the_constraints() -> None:
    result = run("pymoo_front.py")["result"]
    x, y = result.X.T
    assert_allclose(result.F.T, [4 * x**2 + 4 * y**2, (x - 5) ** 2 + (y - 5) ** 2], atol=1e-9)
    assert_allclose(
        result.G.T, [(x - 5) ** 2 + y**2 - 25, 7.7 - (x - 8) ** 2 - (y + 3) ** 2], atol=1e-9
    )
    assert (result.G <= 0).all()
    # The front is the diagonal from (0, 0) to (5, 5).
    assert np.median(abs(x - y)) < 0.3
    assert x.min() < 0.5 < 4.5 < x.max()


def test_deap_places_the_queens() -> None:
    rows = np.array(run("deap_queens.py")["best"][0])
    for line in (rows, rows + np.arange(12), rows - np.arange(12)):
        assert len(set(line)) == 12


def test_deap_finds_the_line_between_two_points() -> None:
    points = run("deap_front.py")["points"]
    x, y = np.array(points).T
    values = np.array([point.fitness.values for point in points])
    assert_allclose(values.T, [x**2 + y**2, (x - 2) ** 2 + y**2], atol=1e-12)
    assert np.median(abs(y)) < 0.1
    assert -0.2 < x.min() < 0.2 < 1.8 < x.max() < 2.2


def test_pycma_reaches_the_bottom_of_the_valley() -> None:
    assert_allclose(run("pycma_valley.py")["strategy"].result.xbest, np.ones(8), rtol=1e-5)


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_the_manual_quotes_the_example_as_it_is(example: Path) -> None:
    _, behind_link = (TOP / "docs" / "python.md").read_text().split(f"/{example.name})")
    quoted = behind_link.split("```")[1].removeprefix("python")
    assert quoted.strip()
    assert quoted in example.read_text()
