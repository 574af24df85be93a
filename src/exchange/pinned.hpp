// Host memory that a backend's kernels and copies can reach while the host runs on.
#pragma once

#include <cstddef>
#include <memory>

#include <lockstep/execution.hpp>

namespace lockstep::internal {

/// Zeroed, and at the same address for both sides.
std::shared_ptr<void> allocate_pinned(const Execution& execution, std::size_t bytes);

/// Between pinned and backend memory, in stream order.
void enqueue_copy(const Execution& execution, void* target, const void* source, std::size_t bytes);

}  // namespace lockstep::internal
