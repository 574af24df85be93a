// The host twin of the copy engine.
#include "coop/bulk_copies.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include <lockstep/coop/detail/transactions.hpp>
#include <lockstep/coop/errors.hpp>

#include "coop/reports.hpp"

namespace lockstep::detail::executor {
namespace {

struct QueuedCopy : BulkCopy {
  ThreadView thread;
  CallSite site;
};

/// Those of the blocks that this CPU thread is running.
thread_local std::vector<QueuedCopy> queued;

auto started_by(const BlockView& block) {
  return [&block](const QueuedCopy& copy) { return copy.thread.block == &block; };
}

bool is_shared(const void* address, std::size_t bytes) {
  const BlockView& block = *this_thread().block;
  const auto offset = reinterpret_cast<std::uintptr_t>(address) -
                      reinterpret_cast<std::uintptr_t>(block.shared_memory);
  return offset <= block.config.shared_bytes && bytes <= block.config.shared_bytes - offset;
}

}  // namespace

void queue_copy(const BulkCopy& copy, const Call& call) {
  const auto bits = reinterpret_cast<std::uintptr_t>(copy.target) |
                    reinterpret_cast<std::uintptr_t>(copy.source) | copy.bytes;
  if (bits % 16 != 0) reject_argument(call, "both addresses and the size must be multiples of 16");
  if (!is_shared(copy.target, copy.bytes)) {
    reject_argument(call, "the target is not inside the block's shared memory");
  }
  if (is_shared(copy.source, 1)) reject_argument(call, "the source must be in global memory");
  std::memset(copy.target, 0xff, copy.bytes);
  queued.push_back({copy, this_thread(), call.site});
}

void deliver_copies(std::uint64_t* barrier) {
  std::erase_if(queued, [barrier](const BulkCopy& copy) {
    if (copy.barrier != barrier) return false;
    std::memcpy(copy.target, copy.source, copy.bytes);
    count_transactions(barrier, 0, -static_cast<int>(copy.bytes));
    return true;
  });
}

void forget_copies(const BlockView& block) { std::erase_if(queued, started_by(block)); }

void require_all_copies_delivered(const BlockView& block) {
  const auto copy = std::ranges::find_if(queued, started_by(block));
  if (copy == queued.end()) return;
  throw MisuseError(Misuse::early_return,
                    describe_thread(copy->thread, copy->site) +
                        ": the block ended without waiting for this bulk copy");
}

}  // namespace lockstep::detail::executor
