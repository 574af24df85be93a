// Picks and launches the kernel for one form. Each form is compiled in a file of its own, in
// forms/.
#pragma once

#include "space/gpu/line_kernel.hpp"
#include "space/gpu/side.hpp"
#include "space/gpu/tensor_kernel.hpp"
#include "space/gpu/tuning.hpp"

namespace lockstep::internal::gpu {

template <class Kernel, class Form>
void launch_kernel(const OnThisSide& on, const ElementJob& job, const Form& form) {
  launch_over(on, job.batch.count, Kernel::elements_per_block, Kernel::shared_bytes,
              Kernel(job, form));
}

template <class Form>
void launch_form(const OnThisSide& on, const ElementJob& job, const Form& form) {
  dispatch_side(job.basis->n, [&]<int n>(std::integral_constant<int, n> /*side*/) {
    if constexpr (tensor_cores_win<Form>(n)) {
      constexpr BlockShape shape = tensor_shape<Form>(n);
      using Kernel = TensorKernel<n, Form, shape.elements, shape.resident_blocks>;
      if (on.tensor_cores) return launch_kernel<Kernel>(on, job, form);
    }
    constexpr BlockShape shape = line_shape<Form>(n);
    launch_kernel<LineKernel<n, Form, shape.elements, shape.resident_blocks>>(on, job, form);
  });
}

}  // namespace lockstep::internal::gpu
