// What a block's start and end ask of the host twin of the copy engine.
#pragma once

#include <lockstep/coop/detail/executor.hpp>

namespace lockstep::detail::executor {

/// Drops what a block that failed left in the queue.
void forget_copies(const BlockView& block);

/// Throws MisuseError if a copy is still under way: on a GPU it would land in another block's
/// memory.
void require_all_copies_delivered(const BlockView& block);

}  // namespace lockstep::detail::executor
