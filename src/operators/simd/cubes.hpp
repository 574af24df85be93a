// What the cpu backend's element kernels keep in the first-level cache, and fetch into it.
#pragma once

#include "basis/basis.hpp"
#include "space/layout.hpp"

namespace lockstep::internal::simd {

/// Each starts on a cache line, and they are staggered so that they do not share cache sets.
template <int count, int most_side = max_side>
class Cubes {
 public:
  explicit Cubes(int size) : stride_(stride_for(size)) {}

  double* operator[](int cube) { return values_ + cube * stride_; }

 private:
  static constexpr int stagger = 40;
  static int stride_for(int size) { return (size + 7) / 8 * 8 + stagger; }

  int stride_;
  alignas(64) double values_[count * (most_side * most_side * most_side + stagger)];
};

/// Asks for an element's points in a node vector, one face and a sixth of the interior at a time.
/// Spread between contractions, the misses overlap with arithmetic. GCC drops calls to a function
/// that only prefetches, unless it inlines them first.
struct Prefetcher {
  int n;
  const Part* parts;
  int face;

  template <class T>
  [[gnu::always_inline]] void input(const T* nodes) const {
    run(nodes + parts[face_part(face)].node(), (n - 2) * (n - 2));
    interior(nodes);
  }

  template <class T>
  [[gnu::always_inline]] void output(const T* nodes, const T* copies) const {
    const Part part = parts[face_part(face)];
    run(part.owns() ? nodes + part.node() : copies + part.copy(), (n - 2) * (n - 2));
    interior(nodes);
  }

  template <class T>
  [[gnu::always_inline]] void interior(const T* nodes) const {
    const int sixth = (n - 2) * (n - 2) * (n - 2) / 6;
    run(nodes + parts[interior_part].node() + face * sixth, sixth);
  }

  template <class T>
  [[gnu::always_inline]] static void run(const T* first, int count) {
    constexpr int line = 64 / sizeof(T);
    for (int index = 0; index < count; index += line) __builtin_prefetch(first + index);
  }
};

}  // namespace lockstep::internal::simd
