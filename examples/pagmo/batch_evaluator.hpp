// A pagmo batch fitness evaluator that scores with fitcl: pagmo::bfe{batch_evaluator{evaluator}}.
#ifndef BATCH_EVALUATOR_HPP
#define BATCH_EVALUATOR_HPP

#include <fitcl/fitcl.h>
#include <memory>
#include <mutex>
#include <pagmo/problem.hpp>
#include <stdexcept>

class batch_evaluator
{
  public:
    batch_evaluator() = default; // pagmo requires it

    // Takes over an evaluator of float64 genes and scores, or throws the error of its creation.
    batch_evaluator(fitcl_evaluator *created, const fitcl_error &error)
        : evaluator(created, fitcl_evaluator_destroy)
    {
        if (!created)
            throw std::runtime_error(std::string(error.message) + "\n" + error.log);
    }

    // pagmo's vectors hold individual after individual, which is how fitcl takes and gives them.
    pagmo::vector_double operator()(const pagmo::problem &problem,
                                    const pagmo::vector_double &genomes) const
    {
        std::lock_guard<std::mutex> lock(*turn);
        if (!suits(problem))
            throw std::invalid_argument("the evaluator does not fit " + problem.get_name());
        size_t count = genomes.size() / problem.get_nx();
        pagmo::vector_double scores(count * problem.get_nf());
        fitcl_error error;
        if (FITCL_SCORE(evaluator.get(), genomes, count, scores, &error))
            throw std::runtime_error(error.message);
        return scores;
    }

  private:
    bool suits(const pagmo::problem &problem) const
    {
        const fitcl_statistics *shape =
            evaluator ? fitcl_evaluator_statistics(evaluator.get()) : nullptr;
        return shape && shape->gene_type == FITCL_F64 && shape->genes == problem.get_nx() &&
               shape->fitness_type == FITCL_F64 && shape->fitness_columns == problem.get_nf();
    }

    // pagmo copies this object freely, and islands call their copies from several threads.
    std::shared_ptr<fitcl_evaluator> evaluator;
    std::shared_ptr<std::mutex> turn = std::make_shared<std::mutex>();
};

#endif
