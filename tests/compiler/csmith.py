#!/usr/bin/env python3
"""Compares fitcl with gcc on random C programs from Csmith.

usage: csmith.py FITCL FIRST_SEED COUNT

Needs gcc, csmith and libcsmith-dev. The genes are the first values of integer
variables, and the score is a hash of all globals at the end. Each program runs in the default form
and in the GPU's. Set CSMITH_KEEP to a folder to keep the programs that are not right, and
CSMITH_FLAGS to add options. Exits with 1 on a wrong value, a false fault or a crash.
"""

import collections
import itertools
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

GENES, GENOMES, SECONDS = 8, 16, 20
OPTIONS = """--concise --no-argc --no-packed-struct --no-jumps --no-volatile-pointers
    --no-hash-value-printf --max-funcs 5 --max-block-depth 4 --max-block-size 4
    --max-expr-complexity 5 --max-array-dim 2 --max-array-len-per-dim 4 --max-struct-fields 5"""
HEADER = """#include <limits.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#define STATIC static
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#include "/usr/include/csmith/safe_math.h"
static uint64_t hash;
static const int *genes;
void setup(void) {}
#define transparent_crc(value, name, flag) (hash = (hash ^ (uint64_t)(value)) * 1099511628211u)
"""
DRIVER = """#include <stdio.h>
#include <stdlib.h>
unsigned fitness(const int *x);
int main(int count, char **words)
{
    int x[64];
    for (int j = 1; j < count; j++)
        x[j - 1] = atoi(words[j]);
    printf("%u\\n", fitness(x));
}
"""


def run(command, folder, seconds=SECONDS, **variables):
    """The finished process, or None if it took too long."""
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **variables},
            text=True,
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        return None


def as_fitness(program):
    """Turns Csmith's main into an entry."""
    body, main = program.replace('#include "csmith.h"', HEADER).split("int main (void)")
    names = re.findall(r"^static (?:volatile )?u?int\d+_t (g_\d+) =", body, re.M)
    start = " ".join(f"{name} = x[{j % GENES}];" for j, name in enumerate(names))
    main = main.replace("platform_main_begin();", start).replace("crc32_gentab();", "genes = x;")
    # Half of the locals start from genes too, or most of the program would fold to constants.
    body = re.sub(
        r"(int\d+_t l_(\d*[02468]) =) [^;]*",
        lambda found: f"{found[1]} genes[{int(found[2]) // 2 % GENES}]",
        body,
    )
    # The last gene is always 0. Added to the constant subscripts of statements, it keeps arrays
    # in memory.
    body = re.sub(
        r"(?m)^ +(?!const |volatile |struct |union |u?int)\S.*",
        lambda line: re.sub(r"\[(\d+)\]", rf"[\1 + genes[{GENES}]]", line[0]),
        body,
    )
    main = re.sub(r"platform_main_end.*\s*return 0;", "return hash ^ hash >> 32;", main)
    return body + "unsigned fitness(const int *x)" + main


def make_genomes(seed):
    draw = random.Random(seed)
    limits = (0, 1, 9, 300, 2**31 - 1)
    return [
        [str(draw.randint(-limit, limit)) for limit in draw.choices(limits, k=GENES)] + ["0"]
        for _ in range(GENOMES)
    ]


def reference(genomes, folder):
    """gcc's scores, each from a fresh process, or None if the program does not end soon."""
    subprocess.run(
        ["gcc", "-w", "-O0", "-fwrapv", "case.c", "driver.c", "-o", "case", "-lm"],
        cwd=folder,
        check=True,
    )
    scores = []
    for genome in genomes:
        done = run(["./case", *genome], folder, seconds=1)
        if not done or done.returncode:
            return None
        scores.append(done.stdout.strip())
    return scores


def judge(done, expected):
    """The outcome of a run of fitcl, and a few words on it."""
    if not done:
        return "timeout", f"more than {SECONDS} s"
    message = " ".join(done.stderr.split())[-200:]
    if done.returncode == 0:
        pairs = itertools.zip_longest(done.stdout.split(), expected)
        wrong = sum(given != wanted for given, wanted in pairs)
        return ("wrong", f"{wrong} of {GENOMES} scores") if wrong else ("right", "")
    if done.returncode != 1 or "Please report" in done.stderr:
        return "crash", f"status {done.returncode} {message}"
    return "fault" if "for individual" in message else "refused", message


def check(fitcl, seed, folder):
    """The outcome in each form."""
    options = (OPTIONS + " " + os.environ.get("CSMITH_FLAGS", "")).split()
    made = run(["csmith", "--seed", str(seed), *options], folder)
    if not made or made.returncode:
        return {"csmith": ("skipped", "it made no program")}
    genomes = make_genomes(seed)
    (folder / "case.c").write_text(as_fitness(made.stdout))
    (folder / "case.csv").write_text("".join(",".join(genome) + "\n" for genome in genomes))
    expected = reference(genomes, folder)
    if not expected:
        return {"gcc": ("skipped", "the program does not end")}
    command = [fitcl, "eval", "--fitness", "case.c", "--population", "case.csv"]
    done = run(command, folder)
    # Csmith leaves some functions uncalled. A setup says that they are not meant to run.
    if done and "which fitcl does not run" in done.stderr:
        command += ["--setup", "setup"]
        done = run(command, folder)
    return {
        "default": judge(done, expected),
        "gpu": judge(run(command, folder, FITCL_VARIANT="gpu"), expected),
    }


def main():
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    fitcl = Path(sys.argv[1]).resolve() if os.sep in sys.argv[1] else sys.argv[1]
    first, count = int(sys.argv[2]), int(sys.argv[3])
    order = ["wrong", "fault", "crash", "timeout", "refused", "skipped", "right"]
    counts, keep = collections.Counter(), os.environ.get("CSMITH_KEEP")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "driver.c").write_text(DRIVER)
        for seed in range(first, first + count):
            forms = check(fitcl, seed, folder)
            worst = min((outcome for outcome, _ in forms.values()), key=order.index)
            counts[worst] += 1
            if worst != "right":
                words = (f"{form} {' '.join(result)}".strip() for form, result in forms.items())
                print(f"seed {seed}: " + "; ".join(words), flush=True)
            if keep and worst not in ("right", "skipped"):
                for ending in "c", "csv":
                    Path(keep, f"{seed}.{ending}").write_text(
                        (folder / f"case.{ending}").read_text()
                    )
    print(", ".join(f"{counts[outcome]} {outcome}" for outcome in reversed(order)))
    sys.exit(any(counts[outcome] for outcome in ("wrong", "fault", "crash")))


if __name__ == "__main__":
    main()
