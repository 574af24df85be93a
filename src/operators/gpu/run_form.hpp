// Picks and launches the kernel for one form.
#pragma once

#include "operators/dispatch_side.hpp"
#include "operators/gpu/gauss_kernel.hpp"
#include "operators/gpu/gauss_tensor_kernel.hpp"
#include "operators/gpu/line_kernel.hpp"
#include "operators/gpu/tensor_kernel.hpp"
#include "operators/gpu/tuning.hpp"
#include "runtime/side.hpp"

namespace lockstep::internal {
namespace gpu {

/// A quick build tunes only for the default order and the multigrid level under it.
template <class F, int n>
inline constexpr bool is_tuned = F::is_tuned_for(n) && (!LOCKSTEP_QUICK || n == 8 || n == 4);

/// Whether the line and tensor kernels can run the form at all, and on these operands.
template <class F>
inline constexpr bool suits_lines = F::quadrature == Quadrature::lobatto && F::gradients <= 1 &&
                                    (F::components == 1 || F::gives_flux);

template <class F>
inline constexpr bool suits_gauss_tiles =
    F::quadrature == Quadrature::gauss && F::gradients == 1 && F::outputs == 1;

template <class F>
bool has_layout_for_lines(const FormJob<F>& job) {
  const Part* const parts = is_second_order<F> && F::values == 0 ? job.operands.in_parts : nullptr;
  return job.operands.in_parts == parts && job.operands.out_parts == parts;
}

template <template <int, class, class> class Kernel, int n, Choice (*choose)(int), class F>
void launch_lines(const OnThisSide& on, const FormJob<F>& job) {
  constexpr Choice choice = choose(n);
  using Chosen = Kernel<
      n, F,
      Tuning<choice.elements, choice.resident_blocks, choice.planes_per_step, choice.columns>>;
  launch_over(on, std::int64_t{job.batch.count} * F::components, Chosen::elements_per_block,
              Chosen::shared_bytes, Chosen(job));
}

template <int fixed_side, class F>
void launch_planes(const OnThisSide& on, const FormJob<F>& job) {
  const std::conditional_t<F::quadrature == Quadrature::gauss, GaussKernel<fixed_side, F>,
                           PlaneKernel<fixed_side, F>>
      kernel(job);
  launch_over(on, std::int64_t{job.batch.count} * kernel.blocks_per_element, 1,
              kernel.shared_bytes(), kernel, kernel.threads());
}

template <class F>
void launch_gauss_tiles(const OnThisSide& on, const FormJob<F>& job) {
  using Chosen = GaussTensorKernel<F, gauss_tuning.subgroups, gauss_tuning.resident_blocks>;
  launch_over(on, job.batch.count, 1, Chosen::shared_bytes, Chosen(job));
}

}  // namespace gpu

template <class F>
void run_form(const gpu::OnThisSide& on, const FormJob<F>& job) {
  using namespace gpu;
  if constexpr (requires { run_special(on, job); }) {
    if (run_special(on, job)) return;
  }
  dispatch_side(job.side(), [&]<int n>(std::integral_constant<int, n> /*side*/) {
    if constexpr (is_tuned<F, n> && suits_lines<F>) {
      if (has_layout_for_lines(job)) {
        if constexpr (n == tile_side && tensor_cores_win<F>) {
          if (on.tensor_cores) return launch_lines<TensorKernel, n, tensor_tuning<F>>(on, job);
        }
        return launch_lines<LineKernel, n, line_tuning<F>>(on, job);
      }
    }
    if constexpr (is_tuned<F, n> && n == tile_side && suits_gauss_tiles<F>) {
      if (on.tensor_cores) return launch_gauss_tiles(on, job);
    }
    // A flow takes first-order forms on node vectors, mostly at the default order.
    constexpr bool is_usual = !suits_lines<F> || (n == tile_side && !is_second_order<F>);
    constexpr int fixed_side = is_tuned<F, n> && is_usual ? n : 0;
    launch_planes<fixed_side>(on, job);
  });
}

}  // namespace lockstep::internal
