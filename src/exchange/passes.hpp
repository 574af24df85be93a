// The passes that pack and unpack. Each is a function of one item, written once for all backends.
#pragma once

#include <cstdint>
#include <variant>

#include <lockstep/coop/operations.hpp>

#include "exchange/channel.hpp"
#include "runtime/dispatch.hpp"

namespace lockstep::internal {

/// A place i >= 0 is first[i], and a place i < 0 is second[~i].
struct PackPlaces {
  const std::int32_t* places;
  const double* first;
  const double* second;
  SendBuffer buffer;

  LOCKSTEP_DEVICE void operator()(std::int64_t item) const {
    const std::int32_t place = places[item];
    buffer.items<double>()[item] = place >= 0 ? first[place] : second[~place];
  }
};

struct UnpackPlaces {
  const std::int32_t* places;
  const double* received;
  double* first;
  double* second;

  LOCKSTEP_DEVICE void operator()(std::int64_t item) const {
    const std::int32_t place = places[item];
    (place >= 0 ? first[place] : second[~place]) = received[item];
  }
};

/// The arrays of one gather-scatter. An item holds one point's value in each.
template <Real T>
struct Fields {
  static constexpr int most = 3;

  T* arrays[most];
  int count;
};

template <Real T>
struct PackPoints {
  const std::int32_t* points;
  Fields<T> fields;
  SendBuffer buffer;

  LOCKSTEP_DEVICE void operator()(std::int64_t item) const {
    T* packed = buffer.items<T>() + item * fields.count;
    for (int field = 0; field < fields.count; ++field) {
      packed[field] = fields.arrays[field][points[item]];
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
  Fields<T> fields;
  const T* received;  ///< Null if all copies are local.

  LOCKSTEP_DEVICE void operator()(std::int64_t point) const {
    const std::int32_t* first = copies + starts[point];
    const std::int32_t* end = copies + starts[point + 1];
    if (received == nullptr && fields.count == 1) return combine<true>(first, end, 0);
    for (int field = 0; field < fields.count; ++field) combine<false>(first, end, field);
  }

  template <bool AllLocal>
  LOCKSTEP_DEVICE void combine(const std::int32_t* first, const std::int32_t* end,
                               int field) const {
    T* values = fields.arrays[field];
    const auto value_of = [&](std::int32_t copy) {
      if (AllLocal || copy >= 0) return values[copy];
      return received[std::int64_t{~copy} * fields.count + field];
    };
    const auto store = [&](std::int32_t copy, T result) {
      if (AllLocal || copy >= 0) values[copy] = result;
    };
    // Most points have just two copies, and so skip both loops.
    T result = Op{}(value_of(first[0]), value_of(first[1]));
    for (const auto* copy = first + 2; copy != end; ++copy) result = Op{}(result, value_of(*copy));
    result = detail::canonical(result);
    store(first[0], result);
    store(first[1], result);
    for (const auto* copy = first + 2; copy != end; ++copy) store(*copy, result);
  }
};

using Pass = std::variant<PackPlaces, UnpackPlaces, PackPoints<float>, PackPoints<double>,
                          CombineCopies<float, Plus>, CombineCopies<double, Plus>,
                          CombineCopies<float, Times>, CombineCopies<double, Times>,
                          CombineCopies<float, MinOrNan>, CombineCopies<double, MinOrNan>,
                          CombineCopies<float, MaxOrNan>, CombineCopies<double, MaxOrNan>>;

/// Runs the pass on the items from 0 to `items`, in stream order.
void run_pass(const Execution& resolved, std::int64_t items, const Pass& pass);

void launch_pass(const OnEmulator& on, std::int64_t items, const Pass& pass);
void launch_pass(const OnCuda& on, std::int64_t items, const Pass& pass);

}  // namespace lockstep::internal
