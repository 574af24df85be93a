// A step reads the changes three times: 192 bytes a node.
#include "flow/projection.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::internal {
namespace {

constexpr int depth = Projection::depth;
using Row = std::array<double, depth>;

template <int, class T>
using Each = T;

template <class Indices = std::make_integer_sequence<int, depth>>
struct OverChanges;

template <int... k>
struct OverChanges<std::integer_sequence<int, k...>> {
  struct Products {
    using ReadsMuch = void;

    LOCKSTEP_DEVICE void operator()(double x, Each<k, double>... changes,
                                    Each<k, double&>... sums) const {
      ((sums = mul_add(changes, x, sums)), ...);
    }
  };

  struct Mix {
    double weights[depth];

    LOCKSTEP_DEVICE void operator()(double& out, Each<k, double>... changes) const {
      ((out = mul_add(weights[k], changes, out)), ...);
    }
  };

  template <class Argument>
  static Row multiply(const Argument& x, const std::vector<Vector>& changes,
                      const Reductions& sums) {
    for_each_node(sums.space(), Products{}, x, read(changes[k])..., sums.sum(k)...);
    const std::span<const double> totals = sums.totals();
    return {totals[k]...};
  }
  static void mix(const Vector& out, const Row& weights, const std::vector<Vector>& changes) {
    for_each_node(out.space(), Mix{{weights[k]...}}, write(out), read(changes[k])...);
  }
};

/// By elimination from the latest change. One that later ones span but for rounding is left out.
Row solve_gram(std::array<Row, depth> gram, Row weights) {
  constexpr double least_new_part = 1e-13;
  Row least;
  for (int i = 0; i < depth; ++i) least[i] = least_new_part * gram[i][i];
  const auto counts = [&](int i) { return gram[i][i] > std::max(least[i], 1e-290); };
  for (int i = 0; i < depth; ++i) {
    for (int j = i + 1; j < depth && counts(i); ++j) {
      const double factor = gram[j][i] / gram[i][i];
      for (int l = i; l < depth; ++l) gram[j][l] -= factor * gram[i][l];
      weights[j] -= factor * weights[i];
    }
  }
  for (int i = depth - 1; i >= 0; --i) {
    for (int j = i + 1; j < depth; ++j) weights[i] -= gram[i][j] * weights[j];
    weights[i] = counts(i) ? weights[i] / gram[i][i] : 0.0;
  }
  return weights;
}

}  // namespace

Projection::Projection(const MaskedOperator& masked) : masked_(masked) {
  for (int index = 0; index < depth; ++index) changes_.emplace_back(masked.nodes());
}

void Projection::guess(const Vector& change, const Vector& residual) const {
  const Row products = OverChanges<>::multiply(read(residual), changes_, sums_);
  OverChanges<>::mix(change, solve_gram(gram_, products), changes_);
}

void Projection::remember(Vector& change) {
  std::swap(change, changes_.back());
  std::rotate(changes_.begin(), changes_.end() - 1, changes_.end());
  masked_.helmholtz.apply(masked_.nodes(), masked_.scratch, changes_.front(), Assembly::deferred);
  const Row products = OverChanges<>::multiply(assembled(masked_.scratch), changes_, sums_);
  for (int i = depth - 1; i > 0; --i) {
    std::copy_n(gram_[i - 1].begin(), depth - 1, gram_[i].begin() + 1);
    gram_[i][0] = products[i];
  }
  gram_[0] = products;
}

}  // namespace lockstep::internal
