#include "space/element_job.hpp"
#include "space/gpu/side.hpp"

namespace lockstep::internal {
namespace gpu {

// Defined in launch_form.hpp.
template <class Form>
void launch_form(const OnThisSide& on, const ElementJob& job, const Form& form);

}  // namespace gpu

void run_elements(const gpu::OnThisSide& on, const ElementJob& job, const AnyForm& form) {
  std::visit([&](const auto& chosen) { gpu::launch_form(on, job, chosen); }, form);
}

}  // namespace lockstep::internal
