#include "exchange/passes.hpp"

#include "runtime/side.hpp"

namespace lockstep::internal {
namespace {

template <class Work>
struct PassKernel {
  static constexpr int max_threads = 128;

  Work work;
  std::int64_t items;

  LOCKSTEP_DEVICE void operator()() const {
    if (grid::thread_id() < items) work(grid::thread_id());
  }
};

}  // namespace

void launch_pass(const gpu::OnThisSide& on, std::int64_t items, const Pass& pass) {
  const auto launch_work = [&]<class Work>(const Work& work) {
    gpu::launch_over(on, items, PassKernel<Work>::max_threads, 0, PassKernel<Work>{work, items});
  };
  std::visit(launch_work, pass);
}

}  // namespace lockstep::internal
