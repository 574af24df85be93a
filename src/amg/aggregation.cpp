#include "amg/aggregation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <xxhash.h>

#include "amg/couplings.hpp"

namespace lockstep::internal {
namespace {

/// Every round reads only what the one before has left, so no order of rows or ranks matters.
class Aggregation {
 public:
  Aggregation(const DistributedMatrix& matrix, const Import& import, const Couplings& couplings)
      : matrix_(matrix), import_(import), couplings_(couplings), of_row_(matrix.rows.size()) {
    // Random roots lie further apart than they need to, so the gaps get roots of their own.
    for (const int least_neighbours : {1, 2}) found_aggregates(least_neighbours);
    while (join(couplings.followed, of_row_)) {
    }
  }

  /// The aggregate of each row, if it has one.
  const std::vector<Unknown>& of_row() const { return of_row_; }
  const std::vector<Unknown>& own() const { return own_; }

 private:
  // An unknown's standing in the choice of roots. Between these two lie the candidates' priorities.
  static constexpr std::uint64_t passed_over = 0;
  static constexpr std::uint64_t root = std::numeric_limits<std::uint64_t>::max();

  std::int32_t rows() const { return matrix_.entries.rows(); }

  /// Free unknowns with so many free strong neighbours may become roots, and take those.
  void found_aggregates(int least_neighbours) {
    const std::vector<Unknown> of_column = import_(of_row_);
    std::vector<std::uint64_t> standings(rows(), passed_over);
    for (std::int32_t row = 0; row < rows(); ++row) {
      int free = 0;
      couplings_.strong.for_each_in(row, [&](std::int32_t column, double /*value*/) {
        free += of_column[column].exists() ? 0 : 1;
      });
      if (of_row_[row].exists() || free < least_neighbours) continue;
      // On eight bytes this hash is one to one, so no two candidates tie.
      const std::int64_t key = matrix_.rows[row].key;
      standings[row] = std::clamp(XXH3_64bits(&key, sizeof key), passed_over + 1, root - 1);
    }
    while (choose_roots(standings)) {
    }

    std::vector<Unknown> founded(rows());
    for (std::int32_t row = 0; row < rows(); ++row) {
      if (standings[row] != root) continue;
      const auto index = static_cast<std::int32_t>(own_.size());
      own_.push_back({matrix_.rows[row].key, matrix_.ranks.rank(), index});
      founded[row] = of_row_[row] = own_.back();
    }
    join(couplings_.strong, founded);
  }

  /// One round towards a maximal set of candidates of which no two are within two strong couplings
  /// through free unknowns. Returns whether any rank has candidates left.
  bool choose_roots(std::vector<std::uint64_t>& standings) const {
    const std::vector<std::uint64_t> highest = highest_nearby(highest_nearby(standings));
    bool any_left = false;
    for (std::int32_t row = 0; row < rows(); ++row) {
      std::uint64_t& standing = standings[row];
      if (standing == passed_over || standing == root) continue;
      if (highest[row] == standing) {
        standing = root;
      } else if (highest[row] == root) {
        standing = passed_over;
      } else {
        any_left = true;
      }
    }
    return holds_anywhere(matrix_.ranks, any_left);
  }

  std::vector<std::uint64_t> highest_nearby(std::vector<std::uint64_t> values) const {
    const std::vector<std::uint64_t> of_column = import_(values);
    for (std::int32_t row = 0; row < rows(); ++row) {
      if (of_row_[row].exists() || values[row] == root) continue;
      couplings_.strong.for_each_in(row, [&](std::int32_t column, double /*value*/) {
        values[row] = std::max(values[row], of_column[column]);
      });
    }
    return values;
  }

  /// Each free unknown joins the aggregate that pulls hardest on it, among those `offered` by its
  /// neighbours. Returns whether any did, on any rank.
  bool join(const SparseMatrix& pulls, const std::vector<Unknown>& offered) {
    const std::vector<Unknown> of_column = import_(offered);
    bool any = false;
    for (std::int32_t row = 0; row < rows(); ++row) {
      if (of_row_[row].exists()) continue;
      double lowest = 0;
      pulls.for_each_in(row, [&](std::int32_t column, double value) {
        if (!of_column[column].exists() || value >= lowest) return;
        lowest = value;
        of_row_[row] = of_column[column];
        any = true;
      });
    }
    return holds_anywhere(matrix_.ranks, any);
  }

  const DistributedMatrix& matrix_;
  const Import& import_;
  const Couplings& couplings_;
  std::vector<Unknown> of_row_;
  std::vector<Unknown> own_;
};

}  // namespace

Coarsening coarsen(const DistributedMatrix& matrix, const Import& import, int threads) {
  const Couplings couplings = find_couplings(matrix, import, threads);
  const Aggregation aggregation(matrix, import, couplings);
  const std::vector<Unknown> of_column = import(aggregation.of_row());
  std::vector<Unknown> met = aggregation.own();
  std::ranges::copy_if(of_column, std::back_inserter(met),
                       [&](const Unknown& one) { return one.rank != matrix.ranks.rank(); });
  UnknownList aggregates(std::move(met));
  const std::vector<std::int32_t> targets = aggregates.positions_of(of_column);
  const std::vector<std::int32_t> diagonal = matrix.columns.positions_of(matrix.rows);

  // One step of damped Jacobi. Over the sum of each row's magnitudes, no eigenvalue exceeds 1.
  constexpr double damping = 4.0 / 3;
  const SparseMatrix& followed = couplings.followed;
  SparseMatrix entries = SparseMatrix::from_rows(
      followed.rows(), aggregates.size(), threads, [&](std::int32_t row, RowSum& sum) {
        if (targets[diagonal[row]] < 0) return;
        double magnitudes = 0;
        followed.for_each_in(
            row, [&](std::int32_t /*column*/, double value) { magnitudes += std::abs(value); });
        sum.add(targets[diagonal[row]], 1);
        followed.for_each_in(row, [&](std::int32_t column, double value) {
          if (targets[column] >= 0) sum.add(targets[column], -damping * (value / magnitudes));
        });
      });
  return {aggregation.own(),
          {matrix.ranks, matrix.rows, std::move(aggregates), std::move(entries)}};
}

}  // namespace lockstep::internal
