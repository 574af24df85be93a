// Exchanges that kernels drive: the host only enqueues them.
#pragma once

#include <memory>

#include "exchange/channel.hpp"

namespace lockstep::internal {

/// For `cuda` over NVSHMEM, and for `emulate` over a window. Collective; null on all ranks if the
/// transport or the machine rules it out.
std::unique_ptr<Channel> open_kernel_channel(const Communicator& communicator,
                                             const Execution& resolved, const Routes& routes);

}  // namespace lockstep::internal
