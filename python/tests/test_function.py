"""Making a function, its reports, and its copies."""

import copy
import math
import pickle
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import sources
from numpy.testing import assert_allclose, assert_array_equal

import fitcl


def test_the_fit_genome_form_is_reduced_over_rows() -> None:
    source = """fit_real term(fit_genome g, int row, global const float *t)
                { return sin(fit_gene(g, 0) * t[row]); }"""
    t, population = np.linspace(0, 1, 50), np.linspace(1, 2, 9).reshape(9, 1)
    scores = fitcl.Function(source, genes=1, data={"t": t})(population)
    assert scores.dtype == np.float32
    assert_allclose(scores, np.sin(population * t).sum(axis=1), rtol=1e-5)


def test_defines_and_the_entry_reach_the_compiler() -> None:
    source = """#define FIT_COLUMNS 5
                void cost(const double *x, int n, double *out)
                { out[0] = x[0]-WHOLE; out[1] = 1 / REAL; out[2] = FLAG;
                  out[3] = TEXT; out[4] = LOW; }"""
    defines: Any = {
        "WHOLE": np.int8(-3),
        "REAL": 4.0,
        "FLAG": True,
        "TEXT": "2 * n",
        "LOW": -math.inf,
    }
    score = fitcl.Function(source, genes=1, entry="cost", defines=defines)
    assert score([1]).tolist() == [4, 0.25, 1, 2, -math.inf]


def test_draws_depend_on_the_seed_and_the_call() -> None:
    first, same, other = (
        fitcl.Function(sources.NOISE, genes=1, seed=seed) for seed in (2**64 - 1, 2**64 - 1, 2)
    )
    zeros = np.zeros((20, 1))
    noise = first(zeros)
    assert_array_equal(same(zeros), noise)
    assert (other(zeros) != noise).all()
    assert (first(zeros) != noise).all()


def test_faults_get_a_score_and_are_counted() -> None:
    source = "double fitness(const int *x) { const double t[] = {5, 7}; return t[*x]; }"
    score = fitcl.Function(source, genes=1, faults=math.inf)
    assert score([[0], [2], [1], [-1]]).tolist() == [5, math.inf, 7, math.inf]
    assert score.statistics.faults == 2
    assert score.check([[0], [2], [1]]).compared == 2
    with pytest.raises(fitcl.Error, match='"fail" or a number'):
        fitcl.Function(source, genes=1, faults="keep")  # type: ignore[arg-type]


def test_expected_seconds_are_checked_and_leave_the_scores_alone() -> None:
    source = "double fitness(const double *x) { return 2 * *x; }"
    score = fitcl.Function(source, genes=1, expected_seconds=math.inf)
    for _ in range(4):
        assert score([[1], [3]]).tolist() == [2, 6]
    for bad in (-1, math.nan):
        with pytest.raises(fitcl.Error, match="expected_seconds must be at least 0"):
            fitcl.Function(source, genes=1, expected_seconds=bad)
    with pytest.raises(TypeError, match="expected_seconds must be a number"):
        fitcl.Function(source, genes=1, expected_seconds="long")  # type: ignore[arg-type]


def test_statistics_describe_the_last_call() -> None:
    score = fitcl.Function(sources.WEIGHTED, genes=3, data={"weights": [1, 1, 1]})
    score(np.ones((5, 3)))
    before = score.statistics
    score([[1, 2, math.nan], [1, 2, 3.0]])
    after = score.statistics
    assert (before.generation, before.individuals, before.non_finite) == (0, 5, 0)
    assert (after.generation, after.individuals, after.non_finite) == (1, 2, 1)
    assert (after.genes, after.gene_type, after.fitness_columns) == (3, "float64", 1)


def test_a_build_error_has_the_users_line(tmp_path: Path) -> None:
    source = "double fitness(const double *x)\n{\n    return x[0] + missing;\n}"
    with pytest.raises(fitcl.Error, match=r"source:3:.*missing"):
        fitcl.Function(source, genes=1)
    (tmp_path / "model.c").write_text(source)
    with pytest.raises(fitcl.Error, match=r"model\.c:3:.*missing") as caught:
        fitcl.Function(path=tmp_path / "model.c", genes=1)
    assert pickle.loads(pickle.dumps(caught.value)).args == caught.value.args


def test_a_notice_is_a_warning_at_the_callers_line() -> None:
    source = "fit_real fitness(fit_genome g) { return dot((float2)(2), (float2)(fit_gene(g, 0))); }"
    with pytest.warns(RuntimeWarning, match="the source runs as written") as caught:
        score = fitcl.Function(source, genes=1)
    assert caught[0].filename == __file__
    assert score([3]) == 12
    with pytest.raises(RuntimeWarning):
        fitcl.Function(source, genes=1)


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ({"source": None}, TypeError, "needs a source or a path"),
        ({"source": 3}, TypeError, "the source must be a str"),
        ({"source": "model.c"}, fitcl.Error, r"write path='model\.c'"),
        ({"source": Path("model")}, fitcl.Error, "write path='model'"),
        ({"source": "int\0"}, fitcl.Error, "zero byte"),
        ({"source": None, "path": "absent.c"}, fitcl.Error, r"absent\.c.*No such file"),
        ({"genes": 0}, fitcl.Error, "genes must be at least 1"),
        ({"genes": 2.0}, TypeError, "genes must be an integer"),
        ({"seed": -1}, fitcl.Error, "seed must be at least 0"),
        ({"entry": "cost"}, fitcl.Error, "cost"),
        ({"data": [np.ones(3)]}, TypeError, "data must be a dict"),
        ({"defines": {"A": None}}, TypeError, "the define A"),
        ({"devices": 999}, fitcl.Error, "there is no device 999"),
        ({"devices": []}, fitcl.Error, "list of devices is empty"),
        ({"devices": 0.5}, TypeError, "devices must be"),
    ],
)
def test_a_bad_argument_is_named(arguments: Any, kind: type[Exception], message: str) -> None:
    with pytest.raises(kind, match=message):
        fitcl.Function(**{"source": sources.NOISE, "genes": 1} | arguments)


def test_a_pickle_has_the_data_that_the_function_has() -> None:
    weights = np.array([1.0, 10, 100])
    score = fitcl.Function(sources.WEIGHTED, genes=3, data={"weights": weights})
    weights[:] = 0
    before = pickle.dumps(score)
    score.set_data("weights", [100, 10, 1])
    assert pickle.loads(before)([1, 2, 3]) == 321
    assert pickle.loads(pickle.dumps(score))([1, 2, 3]) == 123


def test_copies_have_their_own_draws_which_repeat() -> None:
    def run(seed: int) -> list[float]:
        score = fitcl.Function(sources.NOISE, genes=1, seed=seed)
        twin = copy.deepcopy(score)
        return [each([0]) for each in (score, twin, copy.copy(score), copy.copy(twin))]

    draws = run(5)
    assert run(5) == draws
    assert len({*draws, *run(6)}) == 8


def test_a_pickle_outlives_its_file_and_the_working_directory(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    Path("noise.h").write_text(sources.NOISE)
    Path("model.c").write_bytes(b'/* \xe9 */\r\n#include "noise.h"\r\n')
    score = fitcl.Function(path="model.c", genes=1)
    Path("model.c").unlink()
    monkeypatch.chdir("/")
    assert 7 <= pickle.loads(pickle.dumps(score))([7]) < 8


def test_several_files_are_linked_also_in_a_pickle(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    Path("my headers").mkdir()
    Path("my headers/model.h").write_text("double model(double); extern int offset;")
    Path("model.c").write_text("#include <model.h>\ndouble model(double v) { return K * v; }")
    Path("offset.c").write_text("int offset = K;")
    adapter = "#include <model.h>\ndouble fitness(const double *x) { return model(*x) + offset; }"
    score = fitcl.Function(
        adapter,
        path=["model.c", Path("offset.c")],
        genes=1,
        defines={"K": 3},
        include=["my headers"],
    )
    Path("model.c").unlink()
    monkeypatch.chdir("/")
    assert pickle.loads(pickle.dumps(score))([7]) == score([7]) == 24


def test_a_file_may_be_in_utf_16(tmp_path: Path) -> None:
    (tmp_path / "model.c").write_text(sources.NOISE, "utf-16")
    assert 7 <= fitcl.Function(path=tmp_path / "model.c", genes=1)([7]) < 8


def test_devices_are_listed_by_their_index() -> None:
    found = fitcl.devices()
    assert [device.index for device in found] == list(range(len(found)))
    assert all(device.name and device.compute_units for device in found)


def test_the_package_has_the_librarys_version_and_nothing_but_itself() -> None:
    assert fitcl.__version__ == metadata.version("fitcl")
    files = [str(file) for file in metadata.files("fitcl") or [] if file.parts[0] == "fitcl"]
    others = {file.parts[0] for file in metadata.files("fitcl") or []} - {"fitcl"}
    assert others == {f"fitcl-{fitcl.__version__}.dist-info"}
    sources_here = (Path(__file__).parents[1] / "fitcl").glob("*.*")
    assert {f"fitcl/{file.name}" for file in sources_here} <= set(files)


SCALED = """#include <stdio.h>
            static double scale;
            void load(void) { fscanf(fopen("scale.txt", "r"), "%lf", &scale); puts("loaded"); }
            double fitness(const double *x) {
            #ifndef FIT_PLAIN_C
                scale += x[0] == 2;
            #endif
                return scale * x[0]; }"""


def test_a_copy_has_the_state_of_the_setup(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.chdir(tmp_path)
    with pytest.raises(fitcl.Error, match=r"the setup load\(\) crashed"):
        fitcl.Function(SCALED, genes=1, setup="load")
    Path("scale.txt").write_text("3")
    score = fitcl.Function(SCALED, genes=1, setup="load")
    assert "loaded" in capsys.readouterr().err
    Path("scale.txt").unlink()
    copied = pickle.loads(pickle.dumps(score))
    assert_array_equal(copied([[1], [2]]), [3, 6])
    worst = copied.check([[1], [2], [3]])
    assert (worst.compared, worst.different, worst.individual) == (3, 1, 1)
    assert (worst.value, worst.expected, worst.relative) == (6, 8, 0.25)
