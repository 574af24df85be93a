// Sums of rows that an index or offsets group. Each result is the exact sum, rounded once, so that
// no order of the rows changes it. Integers wrap.
//
// A row is `width` consecutive values. Indices and offsets are integers of any type, on the same
// side as the values. On a GPU these wait for the stream, to report one that is out of range.
#pragma once

#include <cstdint>

#include <lockstep/array/values.hpp>

namespace lockstep::array {

/// Adds row i of `values` to row index[i] of `out`, which has their type and whose old value is one
/// of the terms. An index out of range is an InputError that leaves `out` as it was.
LOCKSTEP_VISIBLE void scatter_add(const AnySide& where, Output out, Input index, Input values,
                                  std::int64_t width = 1, Stream stream = nullptr);

/// Row s of `out` becomes the sum of the rows from offsets[s] up to offsets[s + 1], converted to
/// its type. Offsets that descend or leave the values are an InputError that leaves `out` as it
/// was.
LOCKSTEP_VISIBLE void segment_sum(const AnySide& where, Input values, Input offsets, Output out,
                                  std::int64_t width = 1, Stream stream = nullptr);

}  // namespace lockstep::array
