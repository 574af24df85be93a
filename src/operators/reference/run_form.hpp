// The definition of every element operator's bits: the plainest loops, a point at a time.
#pragma once

#include "field/contraction.hpp"
#include "operators/host_elements.hpp"
#include "runtime/parallel.hpp"

namespace lockstep::internal {

struct ReferenceMachine {
  int n;

  void along(int axis, const double* matrix, const double* /*transposed*/, const double* in,
             const double* start, double* out) const {
    const int inner = stride_along(axis, n);
    reference::continue_chains(matrix, n, n, {inner, n * n / inner}, in, start, out);
  }

  void to_gauss(int axis, const double* matrix, const double* /*transposed*/, const double* in,
                double* out) const {
    reference::contract(matrix, n, gauss_side(n), gauss_sweep(axis), in, out);
  }
  void from_gauss(int axis, const double* matrix, const double* /*transposed*/, const double* in,
                  double* out) const {
    reference::contract(matrix, gauss_side(n), n, gauss_sweep(axis), in, out);
  }
  /// The axes before this one have the basis's points, and those after it Gauss points.
  Sweep gauss_sweep(int axis) const {
    const int m = gauss_side(n);
    return axis == 0 ? Sweep{1, m * m} : axis == 1 ? Sweep{n, m} : Sweep{n * n, 1};
  }

  template <class T>
  void gather(const Part* parts, const T* nodes, double* cube) const {
    gather_element(n, parts, nodes, cube);
  }
  template <class T>
  void scatter(const Part* parts, const double* cube, T* nodes, T* copies) const {
    scatter_element(n, parts, cube, nodes, copies);
  }

  template <class Work>
  static void for_each_column(int count, const Work& work) {
    for (int offset = 0; offset < count; ++offset) work.template at<double>(offset);
  }
};

template <class F>
void run_form(const OnReference& on, const FormJob<F>& job) {
  for_each_range(on.threads, job.batch.count, [&](std::int64_t begin, std::int64_t end) {
    HostElements<F, ReferenceMachine>::run(job, begin, end);
  });
}

}  // namespace lockstep::internal
