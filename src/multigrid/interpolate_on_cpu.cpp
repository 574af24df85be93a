#include <utility>

#include "basis/basis.hpp"
#include "multigrid/interpolation.hpp"
#include "runtime/parallel.hpp"
#include "space/gather.hpp"

namespace lockstep::internal {
namespace {

/// A point of a part, which `for_each_point` can step through.
struct PartPoint {
  Part part;
  int offset;

  PartPoint operator+(std::ptrdiff_t steps) const {
    return {part, offset + static_cast<int>(steps)};
  }
  PartPoint operator++(int) { return {part, offset++}; }
};

template <class From, class To>
void write_point(const Interpolation<From, To>& job, PartPoint at, double result) {
  const auto value = static_cast<To>(job.scale * result);
  const std::int32_t node = at.part.node() + at.offset;
  if (!at.part.owns()) {
    if (job.to.copies != nullptr) job.to.copies[at.part.copy() + at.offset] = value;
  } else if (job.to.add_where == nullptr) {
    job.to.values[node] = value;
  } else if (job.to.add_where[node] != 0) {
    job.to.values[node] += value;
  }
}

/// No store can change a copy of the job, so its tests leave the loops.
template <class Job>
void interpolate_element(const Job job, std::int64_t element, Contract contract) {
  const auto first_point = [](Part part) { return PartPoint{part, 0}; };
  double cubes[2][max_side * max_side * max_side];
  for_each_point(job.from.n, job.from.parts + element * parts_per_element, first_point,
                 [&](std::ptrdiff_t point, PartPoint at) {
                   const bool counts = !job.from.owned_only || at.part.owns();
                   cubes[0][point] = counts ? job.from.values[at.part.node() + at.offset] : 0.0;
                 });
  for (int step = 0; step < 3; ++step) {
    contract(job.matrix, job.from.n, job.to.n, sweep_of(step, job.from.n, job.to.n),
             cubes[step % 2], cubes[1 - step % 2]);
  }
  for_each_point(
      job.to.n, job.to.parts + element * parts_per_element, first_point,
      [&](std::ptrdiff_t point, PartPoint at) { write_point(job, at, cubes[1][point]); });
}

template <class Job>
void interpolate_all(int threads, const Job& job, Contract contract) {
  for_each_range(threads, job.elements, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t element = begin; element < end; ++element) {
      interpolate_element(job, element, contract);
    }
  });
}

}  // namespace

template <class From, class To>
void interpolate(const OnReference& on, const Interpolation<From, To>& job) {
  interpolate_all(on.threads, job, reference::contract);
}

template <class From, class To>
void interpolate(const OnSimd& on, const Interpolation<From, To>& job) {
  interpolate_all(on.threads, job, simd::contract);
}

template void interpolate(const OnReference&, const Interpolation<double, double>&);
template void interpolate(const OnReference&, const Interpolation<float, double>&);
template void interpolate(const OnReference&, const Interpolation<double, float>&);
template void interpolate(const OnSimd&, const Interpolation<double, double>&);
template void interpolate(const OnSimd&, const Interpolation<float, double>&);
template void interpolate(const OnSimd&, const Interpolation<double, float>&);

}  // namespace lockstep::internal
