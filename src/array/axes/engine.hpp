// The few things that a side must do for axes.hpp and scatter.hpp. Their arguments are checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <lockstep/array/axes.hpp>
#include <lockstep/array/backend.hpp>

#include "array/types.hpp"

namespace lockstep::array::backend {

/// From `begin` up to `end`.
struct RowRange {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// Groups of rows, each row of `inner` values. A group's columns are reduced separately.
struct Lines {
  std::int64_t count = 0;
  std::int64_t rows = 0;  ///< Of all lines together.
  std::int64_t inner = 1;
  std::int64_t length = 0;                ///< Of each, unless there are offsets.
  const std::int64_t* offsets = nullptr;  ///< Where each starts, and the last ends.
  const std::int64_t* order = nullptr;    ///< If given, where each row is stored.

  LOCKSTEP_DEVICE RowRange range(std::int64_t line) const {
    if (offsets != nullptr) return {offsets[line], offsets[line + 1]};
    return {line * length, (line + 1) * length};
  }
  /// The index of a row's first value.
  LOCKSTEP_DEVICE std::int64_t start_of(std::int64_t row) const {
    return (order != nullptr ? order[row] : row) * inner;
  }
};

/// A sum's output holds every value of the input's type, or both are integers.
struct ReduceJob {
  Reduction reduction = Reduction::sum;
  Input in;
  Lines lines;
  Output out;
  bool adds_to_out = false;  ///< The old value is a term. One that is NaN stays as it is.
};

/// Of consecutive rows. The types are related as in a sum, and an f64 output has an f64 input.
struct ScanJob {
  Input in;
  Output out;
  std::int64_t length = 0;
  Scan kind = Scan::inclusive;  ///< The CPU's engine takes no other.
};

enum class Normalization { softmax, logsumexp, rms_norm };

/// Of consecutive rows, from and to one floating-point type.
struct NormalizeJob {
  Normalization function = Normalization::softmax;
  Input in;
  Output out;
  std::int64_t rows = 0;
  std::int64_t length = 0;
  const void* weight = nullptr;  ///< In the working type.
  double epsilon = 0;
};

/// The index holds int32 or int64.
struct ScatterJob {
  Output out;
  Input index;
  Input values;
  std::int64_t width = 1;
  std::int64_t bins = 0;

  LOCKSTEP_DEVICE std::int64_t bin_of(std::int64_t row) const {
    if (index.type == Type::int32) return typed<std::int32_t>(index)[row];
    return load(typed<std::int64_t>(index) + row);
  }
  LOCKSTEP_DEVICE bool has(std::int64_t bin) const { return bin >= 0 && bin < bins; }
};

LOCKSTEP_DEVICE bool is_valid_offset(const Lines& lines, std::int64_t position) {
  const std::int64_t offset = lines.offsets[position];
  return offset >= (position == 0 ? 0 : lines.offsets[position - 1]) && offset <= lines.rows;
}

/// The position of the first index or offset that is wrong. Nothing was written then.
using Fault = std::optional<std::int64_t>;

class Engine {
 public:
  virtual ~Engine() = default;

  /// Throws InputError unless this side can use that memory.
  virtual void check_reachable(const void* data, const char* name) = 0;
  /// Memory that lives as long as the engine.
  virtual void* scratch(std::size_t bytes) = 0;
  virtual void fetch(void* to_host, const void* from, std::size_t bytes) = 0;

  virtual void convert(Input in, Output out) = 0;
  /// Exchanges the last two axes.
  virtual void transpose(Input in, const Axis& axis, Output out) = 0;

  virtual Fault reduce(const ReduceJob& job) = 0;
  virtual void scan(const ScanJob& job) = 0;
  virtual void normalize(const NormalizeJob& job) = 0;
  virtual Fault scatter_add(const ScatterJob& job) = 0;
};

std::unique_ptr<Engine> make_cpu_engine(const OnHost& host);
std::unique_ptr<Engine> make_gpu_engine(Stream stream);

}  // namespace lockstep::array::backend
