// Only the first rank looks after a run's folder. These calls are collective.
#pragma once

#include <cstdint>
#include <functional>

#include <lockstep/dot_products.hpp>

namespace lockstep::cli {

/// As a dot product, since the library exports no plain reduction. Exact up to 2^53.
inline std::int64_t sum_over(const Communicator& ranks, std::int64_t own) {
  if (ranks.size() == 1) return own;
  const double term = static_cast<double>(own);
  const double one = 1;
  const std::vector<DotProduct<double>> product{{{&term, 1}, {&one, 1}}};
  return static_cast<std::int64_t>(dot_products(ranks, product, {Backend::reference, 1})[0]);
}

/// If it throws, all ranks do.
inline void on_first_rank(const Communicator& ranks, const std::function<void()>& work) {
  ranks.together([&] {
    if (ranks.rank() == 0) work();
  });
}

/// The same, and all ranks get the answer.
inline std::int64_t ask_first_rank(const Communicator& ranks,
                                   const std::function<std::int64_t()>& question) {
  std::int64_t answer = 0;
  on_first_rank(ranks, [&] { answer = question(); });
  return sum_over(ranks, answer);
}

}  // namespace lockstep::cli
