// The built-in problems, through the example's batch evaluator, against pagmo's own.
#include "batch_evaluator.hpp"
#include "built_in.h"

#include <check.h>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <pagmo/bfe.hpp>
#include <pagmo/problems/ackley.hpp>
#include <pagmo/problems/dtlz.hpp>
#include <pagmo/problems/griewank.hpp>
#include <pagmo/problems/rastrigin.hpp>
#include <pagmo/problems/rosenbrock.hpp>
#include <pagmo/problems/zdt.hpp>

extern "C" {
#include "support.h"
}

constexpr unsigned genes = 13, count = 101;

static void assert_agreement(const char *name, const pagmo::problem &theirs)
{
    fitcl_error error;
    pagmo::bfe scorer{batch_evaluator{open_built_in(name, genes, &error), error}};
    uint64_t seed = 1;
    pagmo::vector_double genomes(size_t{count} * genes);
    for (size_t i = 0; i < genomes.size(); i++)
        genomes[i] = seeded_uniform(&seed, theirs.get_lb()[i % genes], theirs.get_ub()[i % genes]);
    pagmo::vector_double scores = scorer(theirs, genomes);
    ck_assert_uint_eq(theirs.get_fevals(), count);

    const double *score = scores.data();
    for (auto genome = genomes.begin(); genome != genomes.end(); genome += genes)
        for (double expected : theirs.fitness({genome, genome + genes}))
            ck_assert_double_eq_tol(*score++, expected, 1e-12 * (1 + std::fabs(expected)));
    ck_assert_ptr_eq(score, scores.data() + scores.size());

    bool refused = false;
    try {
        scorer(pagmo::problem{pagmo::rastrigin{1}}, {0.5});
    } catch (const std::invalid_argument &) {
        refused = true;
    }
    ck_assert_msg(refused, "a problem of another shape was scored");
}

START_TEST(built_in_problems_agree_with_pagmo)
{
    const std::pair<const char *, pagmo::problem> problems[] = {
        {"rastrigin", pagmo::problem{pagmo::rastrigin{genes}}},
        {"rosenbrock", pagmo::problem{pagmo::rosenbrock{genes}}},
        {"ackley", pagmo::problem{pagmo::ackley{genes}}},
        {"griewank", pagmo::problem{pagmo::griewank{genes}}},
        {"zdt1", pagmo::problem{pagmo::zdt{1, genes}}},
        {"dtlz2", pagmo::problem{pagmo::dtlz{2, genes, 3}}},
    };
    assert_agreement(problems[_i].first, problems[_i].second);
    close_built_in();
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "pagmo", "slow"), built_in_problems_agree_with_pagmo, 0,
                        6);
}
