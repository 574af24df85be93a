// Sums, dot products, extremes and scans of whole arrays of float or double. The headers in array/
// add axes, other types, scatters and the matrix product. The bits depend on the values alone: not
// on the side, the GPU, the CPU's vectors or the threads.
//
// With on_host, arrays are in host memory and the stream is ignored. With on_device they are in the
// current GPU's memory; a call that returns a value waits for the stream, and the others only
// enqueue.
#pragma once

#include <lockstep/coop/config.hpp>

#if __cplusplus >= 202002L  // Or hundreds of errors would bury the one that says why.
#include <concepts>
#include <iterator>
#include <span>
#include <type_traits>

#include <lockstep/array/axes.hpp>
#include <lockstep/array/backend.hpp>
#include <lockstep/array/matmul.hpp>
#include <lockstep/array/scatter.hpp>
#include <lockstep/coop/device.hpp>
#include <lockstep/coop/launch.hpp>

namespace lockstep::array {

template <class A>
using ValueOf = std::remove_cvref_t<decltype(*std::data(std::declval<A&>()))>;

/// A span, a vector or any other contiguous range of floats or doubles.
template <class A>
concept Array = Real<ValueOf<A>> && std::convertible_to<const A&, std::span<const ValueOf<A>>>;

template <class T>
concept Target = std::same_as<T, OnHost> || std::same_as<T, OnDevice>;

template <class A>
using InputLike = std::span<const ValueOf<A>>;

namespace backend {

template <Real T, Target Where>
T reduce(const Where& where, const Operands<T>& operands, [[maybe_unused]] Stream stream) {
  if constexpr (std::same_as<Where, OnHost>) {
    return Host<T>::reduce(where, operands);
  } else {
    return Device<T>::reduce(operands, stream);
  }
}

template <Real T, Target Where>
void accumulate(const Where& where, const Operands<T>& operands, ExactSum* sum,
                [[maybe_unused]] Stream stream) {
  if constexpr (std::same_as<Where, OnHost>) {
    Host<T>::accumulate(where, operands, sum);
  } else {
    Device<T>::accumulate(operands, sum, stream);
  }
}

template <Real T, Target Where>
void scan(const Where& where, Scan kind, std::span<const T> in, std::span<T> out,
          [[maybe_unused]] Stream stream) {
  if constexpr (std::same_as<Where, OnHost>) {
    Host<T>::scan(where, kind, in, out);
  } else {
    Device<T>::scan(kind, in, out, stream);
  }
}

}  // namespace backend

/// The exact sum, rounded once, as ExactSum::round gives it.
template <Target Where, Array A>
ValueOf<A> sum(const Where& where, const A& values, Stream stream = nullptr) {
  return backend::reduce<ValueOf<A>>(where, {backend::Reduction::sum, values}, stream);
}

/// The same over the products a[i] * b[i], each rounded to the arrays' type.
template <Target Where, Array A>
ValueOf<A> dot(const Where& where, const A& a, InputLike<A> b, Stream stream = nullptr) {
  return backend::reduce<ValueOf<A>>(where, {backend::Reduction::dot, a, b}, stream);
}

/// As MinOrNan: -0.0 is below +0.0, any NaN gives NaN, and no values give +infinity.
template <Target Where, Array A>
ValueOf<A> min(const Where& where, const A& values, Stream stream = nullptr) {
  return backend::reduce<ValueOf<A>>(where, {backend::Reduction::min, values}, stream);
}

template <Target Where, Array A>
ValueOf<A> max(const Where& where, const A& values, Stream stream = nullptr) {
  return backend::reduce<ValueOf<A>>(where, {backend::Reduction::max, values}, stream);
}

// The same four without waiting: `result` is memory that the GPU can write.

template <Array A>
void sum_async(OnDevice /*device*/, const A& values, ValueOf<A>* result, Stream stream = nullptr) {
  backend::Device<ValueOf<A>>::reduce_async({backend::Reduction::sum, values}, result, stream);
}

template <Array A>
void dot_async(OnDevice /*device*/, const A& a, InputLike<A> b, ValueOf<A>* result,
               Stream stream = nullptr) {
  backend::Device<ValueOf<A>>::reduce_async({backend::Reduction::dot, a, b}, result, stream);
}

template <Array A>
void min_async(OnDevice /*device*/, const A& values, ValueOf<A>* result, Stream stream = nullptr) {
  backend::Device<ValueOf<A>>::reduce_async({backend::Reduction::min, values}, result, stream);
}

template <Array A>
void max_async(OnDevice /*device*/, const A& values, ValueOf<A>* result, Stream stream = nullptr) {
  backend::Device<ValueOf<A>>::reduce_async({backend::Reduction::max, values}, result, stream);
}

/// Adds the values to `*sum`, which is on the same side, and leaves it normalized. For data that
/// come in pieces or lie on several ranks. Nothing else may use the sum meanwhile.
template <Target Where, Array A>
void accumulate(const Where& where, const A& values, ExactSum* sum, Stream stream = nullptr) {
  backend::accumulate<ValueOf<A>>(where, {backend::Reduction::sum, values}, sum, stream);
}

template <Target Where, Array A>
void accumulate_dot(const Where& where, const A& a, InputLike<A> b, ExactSum* sum,
                    Stream stream = nullptr) {
  backend::accumulate<ValueOf<A>>(where, {backend::Reduction::dot, a, b}, sum, stream);
}

/// out[i] = in[0] + ... + in[i] in IEEE arithmetic, by a tree that depends on i alone. `out` may be
/// `in` itself, but may not overlap it otherwise.
template <Target Where, Array A>
void inclusive_scan(const Where& where, const A& in, std::span<ValueOf<A>> out,
                    Stream stream = nullptr) {
  backend::scan<ValueOf<A>>(where, backend::Scan::inclusive, in, out, stream);
}

/// +0.0, followed by the inclusive results but the last, bit for bit.
template <Target Where, Array A>
void exclusive_scan(const Where& where, const A& in, std::span<ValueOf<A>> out,
                    Stream stream = nullptr) {
  backend::scan<ValueOf<A>>(where, backend::Scan::exclusive, in, out, stream);
}

}  // namespace lockstep::array
#endif
