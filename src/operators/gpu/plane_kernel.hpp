// Any form on the Lobatto points, in any layout and at any order.
//
// A block takes one element, and a thread one column of it. They pass through the element a k-plane
// at a time, so that shared memory holds only planes. A `fixed_side` of 0 is known only at run
// time; the columns are then in local memory.
#pragma once

#include <lockstep/coop.hpp>

#include "operators/gpu/element_arguments.hpp"

namespace lockstep::internal::gpu {

/// What this kernel and the Gauss kernels are given.
template <int fixed_side, class F>
struct AnyLayoutArguments {
  static constexpr int most_side = fixed_side > 0 ? fixed_side : max_side;
  /// At Gauss points the components share most of their work, and so one block.
  static constexpr int blocks_per_element = F::quadrature == Quadrature::gauss ? 1 : F::components;
  using Places = ColumnParts<fixed_side>;

  F form;
  Batch batch;
  Operands<typename F::Scalar> operands;
  QuadratureView tables;
  int side;

  explicit AnyLayoutArguments(const FormJob<F>& job)
      : form(job.form),
        batch(job.batch),
        operands(job.operands),
        tables(job.tables),
        side(job.side()) {}

  LOCKSTEP_DEVICE int n() const { return fixed_side > 0 ? fixed_side : side; }
  LOCKSTEP_DEVICE int slot() const { return block::id() / blocks_per_element; }
  LOCKSTEP_DEVICE int component() const { return block::id() % blocks_per_element; }

  LOCKSTEP_DEVICE Places places(const Part* parts, int i, int j) const {
    return Places::in_any_layout(parts, batch.element(slot()), i, j, n());
  }

  LOCKSTEP_DEVICE void write(const Places& out, int output, int k, double value) const {
    const int array = output + component();
    store(value, out.target(operands.out[array], operands.copies[array], k));
  }

  /// Continues a chain through `count` entries and values, each so far apart.
  LOCKSTEP_DEVICE static double chain(int count, const double* entries, int entry_stride,
                                      const double* values, int stride, double sum = 0) {
    LOCKSTEP_UNROLL
    for (int l = 0; l < count; ++l) {
      sum = mul_add(load<double>(entries + l * entry_stride), values[l * stride], sum);
    }
    return sum;
  }
};

template <int fixed_side, class F>
struct PlaneKernel : AnyLayoutArguments<fixed_side, F> {
  using Base = AnyLayoutArguments<fixed_side, F>;
  using Base::chain;
  using Base::most_side;
  using Base::n;

  static constexpr int max_threads = most_side * most_side;
  static constexpr int min_blocks = fixed_side != default_side           ? 0
                                    : F::gradients == 3                  ? 6
                                    : F::gradients == 1 || F::gives_flux ? 8
                                                                         : 0;

  /// All threads want the same entry of the matrix along t, which constant memory gives for free.
  double along_t[fixed_side > 0 ? fixed_side* fixed_side : 1] = {};

  explicit PlaneKernel(const FormJob<F>& job) : Base(job) {
    if constexpr (fixed_side > 0) std::ranges::copy(job.bases[2]->derivative, along_t);
  }

  LOCKSTEP_DEVICE double chain_along_t(int first, int stride, const double* column,
                                       double sum = 0) const {
    const double* matrix = fixed_side > 0 ? along_t : this->tables.derivative[2];
    LOCKSTEP_UNROLL
    for (int l = 0; l < n(); ++l) sum = mul_add(matrix[first + l * stride], column[l], sum);
    return sum;
  }

  int threads() const { return n() * n(); }
  /// A plane of each differentiated input, and two of the flux.
  std::size_t shared_bytes() const { return sizeof(double) * (F::gradients + 2) * threads(); }

  LOCKSTEP_DEVICE void operator()() const {
    const int here = block::thread_id();
    const int i = here % n();
    const int j = here / n();
    const int area = n() * n();
    double* const flux_r = block::shared_memory<double>();
    double* const flux_s = flux_r + area;
    double* const planes = flux_s + area;
    const auto& d = this->tables.derivative;
    const auto in = this->places(this->operands.in_parts, i, j);
    const auto out = this->places(this->operands.out_parts, i, j);

    double u[F::gradients + 1][most_side];
    LOCKSTEP_UNROLL
    for (int input = 0; input != F::gradients; ++input) {
      const auto* array = this->operands.differentiated[input + this->component()];
      LOCKSTEP_UNROLL
      for (int k = 0; k < n(); ++k) u[input][k] = load<double>(in.node(array, k));
    }
    const Column<double> column =
        column_at<F>(this->tables, n(), this->slot(), this->batch.element(this->slot()), i, j);
    const auto along = this->form.geometry.along(column);

    [[maybe_unused]] double flux_t[most_side];
    [[maybe_unused]] double sums[most_side];
    LOCKSTEP_UNROLL
    for (int k = 0; k < n(); ++k) {
      LOCKSTEP_UNROLL
      for (int input = 0; input != F::gradients; ++input) planes[input * area + here] = u[input][k];
      block::barrier();
      const KPlane plane = plane_at<F>(this->tables, n(), k);
      auto site = site_at(along, column, plane);
      LOCKSTEP_UNROLL
      for (int input = 0; input != F::gradients; ++input) {
        const double* own = planes + input * area;
        site.gradient[input] = {{chain(n(), d[0] + i * n(), 1, own + j * n(), 1),
                                 chain(n(), d[1] + j * n(), 1, own + i, n()),
                                 chain_along_t(k * n(), 1, u[input])}};
      }
      LOCKSTEP_UNROLL
      for (int input = 0; input != F::values; ++input) {
        site.value[input] = load<double>(in.node(this->operands.values[input], k));
      }
      const auto result = this->form(site);
      if constexpr (F::gives_flux) {
        flux_r[here] = result[0];
        flux_s[here] = result[1];
        flux_t[k] = result[2];
        block::barrier();
        sums[k] = chain(n(), d[1] + j, n(), flux_s + i, n(),
                        chain(n(), d[0] + i, n(), flux_r + j * n(), 1));
      } else {
        LOCKSTEP_UNROLL
        for (int output = 0; output < F::outputs; ++output) {
          this->write(out, output, k, output_of(result, output));
        }
        block::barrier();
      }
    }
    if constexpr (F::gives_flux) {
      double energy = 0;
      LOCKSTEP_UNROLL
      for (int k = 0; k < n(); ++k) {
        double sum = chain_along_t(k, n(), flux_t, sums[k]);
        if constexpr (is_second_order<F>) {
          const KPlane plane = plane_at<F>(this->tables, n(), k);
          if (this->form.reacts())
            sum = this->form.react(this->form.reaction_now(), along, column, plane, u[0][k], sum);
          energy = mul_add(u[0][k], sum, energy);
        }
        this->write(out, 0, k, sum);
      }
      double* const energies = this->operands.energies[this->component()];
      if (!is_second_order<F> || energies == nullptr) return;
      planes[here] = energy;
      block::barrier();
      if (here == 0) energies[column.element] = fold_plane(planes, n());
    }
  }
};

}  // namespace lockstep::internal::gpu
