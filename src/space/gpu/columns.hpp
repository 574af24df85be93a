// How a thread reads and writes its column of an element.
#pragma once

#include "space/element_job.hpp"

namespace lockstep::internal::gpu {

/// A column crosses three parts: its two ends, and the points between them.
template <int n, class T>
struct ColumnAddress {
  T* start[3];
  int stride;

  LOCKSTEP_DEVICE T* at(int k) const {
    return zone_of(k, n) == 1 ? start[1] + (k - 1) * stride : start[zone_of(k, n)];
  }
};

/// `first_of(part)` says where the values of a part begin.
template <int n, class T, class FirstOf>
LOCKSTEP_DEVICE ColumnAddress<n, T> locate_column(const Part* parts, T* local_array,
                                                  std::int64_t element, int i, int j,
                                                  FirstOf first_of) {
  if (parts == nullptr) {
    T* first = local_array + element * (n * n * n) + (i + n * j);
    return {{first, first + n * n, first + n * n * (n - 1)}, n * n};
  }
  constexpr int inner = n - 2;
  const int a = zone_of(i, n);
  const int b = zone_of(j, n);
  const int free_axes = (a == 1) + (b == 1);
  const int u = a == 1 ? i - 1 : b == 1 ? j - 1 : 0;
  const int v = free_axes == 2 ? j - 1 : 0;

  ColumnAddress<n, T> address;
  LOCKSTEP_UNROLL
  for (int c = 0; c < 3; ++c) {
    const Part part = parts[element * parts_per_element + (a + 3 * b) + 9 * c];
    const Walk walk = part.walk(inner);
    address.start[c] = first_of(part) + (walk.start + u * walk.along_u + v * walk.along_v);
    if (c == 1) {
      address.stride = free_axes == 0   ? walk.along_u
                       : free_axes == 1 ? walk.along_v
                                        : inner * inner;
    }
  }
  return address;
}

template <int n>
LOCKSTEP_DEVICE void read_column(const Operands& operands, std::int64_t element, int i, int j,
                                 double* values) {
  const auto address = locate_column<n>(operands.parts, operands.in, element, i, j,
                                        [&](Part part) { return operands.in + part.node(); });
  LOCKSTEP_UNROLL
  for (int k = 0; k < n; ++k) values[k] = load<double>(address.at(k));
}

template <int n>
LOCKSTEP_DEVICE void write_column(const Operands& operands, std::int64_t element, int i, int j,
                                  const double* values) {
  const auto address =
      locate_column<n>(operands.parts, operands.out, element, i, j, [&](Part part) {
        return part.owns() ? operands.out + part.node() : operands.copies + part.copy();
      });
  LOCKSTEP_UNROLL
  for (int k = 0; k < n; ++k) store(values[k], address.at(k));
}

}  // namespace lockstep::internal::gpu
