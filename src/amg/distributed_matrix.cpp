#include "amg/distributed_matrix.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::internal {
namespace {

/// An entry on its way to another rank.
struct Entry {
  Unknown row;
  Unknown column;
  double value;
};

void append_row(const DistributedMatrix& matrix, std::int32_t row, std::vector<Entry>& entries) {
  matrix.entries.for_each_in(row, [&](std::int32_t column, double value) {
    entries.push_back({matrix.rows[row], matrix.columns[column], value});
  });
}

/// Entries that came from other ranks, by row.
class Arrivals {
 public:
  explicit Arrivals(std::vector<Entry> entries) : entries_(std::move(entries)) {
    std::ranges::sort(entries_, {}, row_key);
  }

  UnknownList columns_with(std::vector<Unknown> others) const {
    for (const Entry& entry : entries_) others.push_back(entry.column);
    return UnknownList(std::move(others));
  }

  SparseMatrix as_matrix(std::span<const Unknown> rows, const UnknownList& columns) const {
    const auto count = static_cast<std::int32_t>(rows.size());
    return SparseMatrix::from_rows(count, columns.size(), 1, [&](std::int32_t row, RowSum& sum) {
      const std::int64_t key = rows[row].key;
      for (auto entry = std::ranges::lower_bound(entries_, key, {}, row_key);
           entry != entries_.end() && entry->row.key == key; ++entry) {
        sum.add(columns.position_of(entry->column), entry->value);
      }
    });
  }

 private:
  static std::int64_t row_key(const Entry& entry) { return entry.row.key; }

  std::vector<Entry> entries_;
};

}  // namespace

std::int64_t DistributedMatrix::total_rows() const {
  std::int64_t count = std::ssize(rows);
  all_reduce(ranks, {&count, 1}, Reduction::sum);
  return count;
}

std::vector<double> DistributedMatrix::jacobi_weights() const {
  std::vector<double> weights(rows.size());
  for (std::int32_t row = 0; row < entries.rows(); ++row) {
    entries.for_each_in(row, [&](std::int32_t column, double value) {
      if (columns[column].key == rows[row].key && value > 0) weights[row] = 1 / value;
    });
  }
  return weights;
}

DistributedMatrix transposed(const DistributedMatrix& matrix, std::vector<Unknown> rows) {
  const Communicator& ranks = matrix.ranks;
  const SparseMatrix by_column = matrix.entries.transposed();
  std::vector<std::vector<Entry>> leaving(ranks.size());
  for (std::int32_t column = 0; column < matrix.columns.size(); ++column) {
    const Unknown& unknown = matrix.columns[column];
    if (unknown.rank == ranks.rank()) continue;
    by_column.for_each_in(column, [&](std::int32_t row, double value) {
      leaving[unknown.rank].push_back({unknown, matrix.rows[row], value});
    });
  }
  const Arrivals arrivals(joined(all_to_all(ranks, leaving)));
  UnknownList columns = arrivals.columns_with(matrix.rows);
  const SparseMatrix arrived = arrivals.as_matrix(rows, columns);
  const std::vector<std::int32_t> as_column = columns.positions_of(matrix.rows);
  const std::vector<std::int32_t> was_column = matrix.columns.positions_of(rows);
  SparseMatrix entries = SparseMatrix::from_rows(
      arrived.rows(), columns.size(), 1, [&](std::int32_t row, RowSum& sum) {
        by_column.for_each_in(was_column[row], [&](std::int32_t was_row, double value) {
          sum.add(as_column[was_row], value);
        });
        arrived.for_each_in(row,
                            [&](std::int32_t column, double value) { sum.add(column, value); });
      });
  return {ranks, std::move(rows), std::move(columns), std::move(entries)};
}

DistributedMatrix product(const DistributedMatrix& left, const Import& import,
                          const DistributedMatrix& right, int threads) {
  const Communicator& ranks = left.ranks;
  std::vector<std::vector<Entry>> leaving(ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (rank == ranks.rank()) continue;
    for (const std::int32_t row : import.asked()[rank]) append_row(right, row, leaving[rank]);
  }
  const Arrivals arrivals(joined(all_to_all(ranks, leaving)));
  UnknownList columns = arrivals.columns_with(right.columns.all());
  const SparseMatrix arrived = arrivals.as_matrix(left.columns.all(), columns);
  const std::vector<std::int32_t> renumbered = columns.positions_of(right.columns.all());

  const auto add_terms = [&](std::int32_t row, RowSum& sum) {
    left.entries.for_each_in(row, [&](std::int32_t middle, double factor) {
      const auto add = [&](std::int32_t column, double value) { sum.add(column, factor * value); };
      if (left.columns[middle].rank != ranks.rank()) return arrived.for_each_in(middle, add);
      right.entries.for_each_in(left.columns[middle].index, [&](std::int32_t column, double value) {
        add(renumbered[column], value);
      });
    });
  };
  SparseMatrix entries =
      SparseMatrix::from_rows(left.entries.rows(), columns.size(), threads, add_terms);
  return {ranks, left.rows, std::move(columns), std::move(entries)};
}

DistributedMatrix inverse(const DistributedMatrix& matrix) {
  std::vector<Entry> own;
  for (std::int32_t row = 0; row < matrix.entries.rows(); ++row) append_row(matrix, row, own);
  UnknownList all(all_gather(matrix.ranks, matrix.rows));
  const Arrivals whole(all_gather(matrix.ranks, own));
  SparseMatrix entries =
      rows_of_inverse(whole.as_matrix(all.all(), all), all.positions_of(matrix.rows));
  return {matrix.ranks, matrix.rows, std::move(all), std::move(entries)};
}

}  // namespace lockstep::internal
