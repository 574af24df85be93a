// Hopper's mbarrier and bulk-copy instructions, each beside what stands in for it elsewhere.
#pragma once

#include <cstdint>

#include <lockstep/coop/atomics.hpp>
#include <lockstep/coop/barrier.hpp>
#include <lockstep/coop/detail/executor.hpp>

namespace lockstep::detail {

struct BulkCopy {
  void* target;
  const void* source;
  std::uint32_t bytes;
  std::uint64_t* barrier;
};

inline constexpr int transaction_limit = 1 << 20;

/// A barrier's word where there is no instruction for it.
struct Transactions {
  std::uint64_t parity : 1;
  std::uint64_t arrivals : 20;
  std::uint64_t missing_arrivals : 20;
  std::int64_t missing_bytes : 23;  ///< Negative if a copy lands before it is announced.
};

LOCKSTEP_DEVICE Transactions transactions_in(std::uint64_t word) {
  Transactions counts;
  __builtin_memcpy(&counts, &word, sizeof(word));
  return counts;
}

LOCKSTEP_DEVICE std::uint64_t word_of(Transactions counts) {
  std::uint64_t word = 0;
  __builtin_memcpy(&word, &counts, sizeof(word));
  return word;
}

LOCKSTEP_DEVICE void count_transactions(std::uint64_t* barrier, int arrived, int more_bytes) {
  memory_fence();
  for (std::uint64_t seen = atomic_load(barrier);;) {
    Transactions counts = transactions_in(seen);
    counts.missing_arrivals -= arrived;
    counts.missing_bytes += more_bytes;
    if (counts.missing_arrivals == 0 && counts.missing_bytes == 0) {
      counts.parity ^= 1;
      counts.missing_arrivals = counts.arrivals;
    }
    const std::uint64_t found = atomic_compare_exchange(barrier, seen, word_of(counts));
    if (found == seen) return;
    seen = found;
  }
}

namespace executor {

/// Checks the copy, poisons its target and keeps it for later.
LOCKSTEP_VISIBLE void queue_copy(const BulkCopy& copy, const Call& call);
/// Carries out the queued copies that report to `barrier`.
LOCKSTEP_VISIBLE void deliver_copies(std::uint64_t* barrier);

}  // namespace executor

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900

LOCKSTEP_DEVICE std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

LOCKSTEP_DEVICE void init_transactions(std::uint64_t* barrier, int arrivals, const Call& /*call*/) {
  asm volatile(
      "mbarrier.init.shared::cta.b64 [%0], %1;"
      "fence.proxy.async.shared::cta;" ::"r"(shared_address(barrier)),
      "r"(arrivals)
      : "memory");
}

LOCKSTEP_DEVICE void arrive_expecting(std::uint64_t* barrier, std::uint32_t bytes,
                                      const Call& /*call*/) {
  asm volatile(
      "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(barrier)),
      "r"(bytes)
      : "memory");
}

LOCKSTEP_DEVICE bool phase_has_ended(std::uint64_t* barrier, unsigned parity) {
  std::uint32_t ended = 0;
  asm volatile(
      "{ .reg .pred ended;"
      "mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2;"
      "selp.u32 %0, 1, 0, ended; }"
      : "=r"(ended)
      : "r"(shared_address(barrier)), "r"(parity)
      : "memory");
  return ended != 0;
}

LOCKSTEP_DEVICE void start_copy(const BulkCopy& copy, const Call& /*call*/) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(shared_address(copy.target)),
      "l"(copy.source), "r"(copy.bytes), "r"(shared_address(copy.barrier))
      : "memory");
}

#else

LOCKSTEP_DEVICE void init_transactions(std::uint64_t* barrier, int arrivals,
                                       [[maybe_unused]] const Call& call) {
#ifndef __CUDA_ARCH__
  if (arrivals < 1 || arrivals >= transaction_limit) {
    executor::reject_argument(
        call, "a barrier takes 1 to 2^20 - 1 arrivals, not " + std::to_string(arrivals));
  }
#endif
  Transactions counts{};
  counts.arrivals = arrivals;
  counts.missing_arrivals = arrivals;
  *barrier = word_of(counts);
}

LOCKSTEP_DEVICE void arrive_expecting(std::uint64_t* barrier, std::uint32_t bytes,
                                      [[maybe_unused]] const Call& call) {
#ifndef __CUDA_ARCH__
  if (transactions_in(*barrier).missing_arrivals == 0) {
    executor::reject_argument(
        call, "the phase already has all its arrivals, and nobody has waited for it");
  }
  if (transactions_in(*barrier).missing_bytes + std::int64_t{bytes} >= transaction_limit) {
    executor::reject_argument(call, "a phase takes fewer than 2^20 bytes");
  }
#endif
  count_transactions(barrier, 1, static_cast<int>(bytes));
}

LOCKSTEP_DEVICE bool phase_has_ended(std::uint64_t* barrier, unsigned parity) {
#ifndef __CUDA_ARCH__
  const Transactions counts = transactions_in(*barrier);
  if (counts.parity == parity && counts.missing_arrivals == 0) executor::deliver_copies(barrier);
#endif
  const bool ended = transactions_in(atomic_load(barrier)).parity != parity;
  memory_fence();
  return ended;
}

LOCKSTEP_DEVICE void start_copy(const BulkCopy& copy, [[maybe_unused]] const Call& call) {
#ifdef __CUDA_ARCH__
  for (std::uint32_t piece = 0; piece < copy.bytes / sizeof(uint4); ++piece) {
    static_cast<uint4*>(copy.target)[piece] = static_cast<const uint4*>(copy.source)[piece];
  }
  count_transactions(copy.barrier, 0, -static_cast<int>(copy.bytes));
#else
  executor::queue_copy(copy, call);
#endif
}

#endif

}  // namespace lockstep::detail
