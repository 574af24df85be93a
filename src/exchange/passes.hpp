// The passes that pack and unpack. Each is a function of one item, written once for all backends.
#pragma once

#include <cstdint>
#include <variant>

#include <lockstep/coop/operations.hpp>

#include "exchange/channel.hpp"
#include "exchange/halo.hpp"

namespace lockstep::internal {

/// An item holds the value at one place in each component.
template <Real T>
struct PackPlaces {
  const std::int32_t* places;
  HaloArrays<T> arrays;
  SendBuffer buffer;

  LOCKSTEP_DEVICE void operator()(std::int64_t item) const {
    T* packed = buffer.items<T>() + item * arrays.components;
    for (int c = 0; c < arrays.components; ++c) packed[c] = arrays.at(places[item], c);
  }
};

template <Real T>
struct UnpackPlaces {
  const std::int32_t* places;
  HaloArrays<T> arrays;
  const T* received;

  LOCKSTEP_DEVICE void operator()(std::int64_t item) const {
    const T* packed = received + item * arrays.components;
    for (int c = 0; c < arrays.components; ++c) arrays.at(places[item], c) = packed[c];
  }
};

/// The arrays of one gather-scatter. An item holds one point's value in each.
template <Real T>
struct PointFields {
  static constexpr int most = 3;

  T* arrays[most];
  int count;
};

template <Real T>
struct PackPoints {
  const std::int32_t* points;
  PointFields<T> fields;
  SendBuffer buffer;

  LOCKSTEP_DEVICE void operator()(std::int64_t item) const {
    T* packed = buffer.items<T>() + item * fields.count;
    for (int field = 0; field < PointFields<T>::most; ++field) {
      if (field < fields.count) packed[field] = fields.arrays[field][points[item]];
    }
  }
};

struct Plus {
  template <Real T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    return a + b;
  }
};

struct Times {
  template <Real T>
  LOCKSTEP_DEVICE T operator()(T a, T b) const {
    return a * b;
  }
};

/// Combines the copies of one point in their order, and stores the result in the local ones.
/// Traffic: 4 bytes a point, and for each copy 4 bytes, a read and a write.
template <Real T, class Op>
struct CombineCopies {
  const std::int32_t* starts;
  const std::int32_t* copies;  ///< A copy i >= 0 is local, and i < 0 is received item ~i.
  PointFields<T> fields;
  const T* received;  ///< Null if all copies are local.

  LOCKSTEP_DEVICE void operator()(std::int64_t point) const {
    for (int field = 0; field < fields.count; ++field) combine(point, field);
  }

  LOCKSTEP_DEVICE void combine(std::int64_t point, int field) const {
    const std::int32_t* first = copies + starts[point];
    const std::int32_t* end = copies + starts[point + 1];
    T result = value_of(*first, field);
    for (const auto* copy = first + 1; copy != end; ++copy) {
      result = Op{}(result, value_of(*copy, field));
    }
    result = detail::canonical(result);
    for (const auto* copy = first; copy != end; ++copy) {
      if (*copy >= 0) fields.arrays[field][*copy] = result;
    }
  }

  LOCKSTEP_DEVICE T value_of(std::int32_t copy, int field) const {
    if (copy >= 0) return fields.arrays[field][copy];
    return received[std::int64_t{~copy} * fields.count + field];
  }
};

using Pass = std::variant<PackPlaces<float>, PackPlaces<double>, UnpackPlaces<float>,
                          UnpackPlaces<double>, PackPoints<float>, PackPoints<double>,
                          CombineCopies<float, Plus>, CombineCopies<double, Plus>,
                          CombineCopies<float, Times>, CombineCopies<double, Times>,
                          CombineCopies<float, MinOrNan>, CombineCopies<double, MinOrNan>,
                          CombineCopies<float, MaxOrNan>, CombineCopies<double, MaxOrNan>>;

/// Runs the pass on the items from 0 to `items`, in stream order.
void run_pass(const Execution& resolved, std::int64_t items, const Pass& pass);

/// The same, if it is a CombineCopies, in batches that suit a CPU. Else it returns false.
bool combine_on_cpu(int threads, std::int64_t items, const Pass& pass);

}  // namespace lockstep::internal
