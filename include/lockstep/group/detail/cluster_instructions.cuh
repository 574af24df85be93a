// Hopper's instructions for thread-block clusters. Addresses are 32-bit ones in shared memory.
#pragma once

#include <cstdint>

#include <lockstep/coop/detail/transactions.hpp>
#include <lockstep/group/tile_map.hpp>

namespace lockstep::group::detail::cluster {

/// Waits for every thread of the cluster, and orders their memory accesses.
__device__ inline void barrier() {
  asm volatile("barrier.cluster.arrive.release; barrier.cluster.wait.acquire;" ::: "memory");
}

/// A block barrier that also takes a vote.
__device__ inline bool all_of_block(bool vote) { return __syncthreads_and(vote ? 1 : 0) != 0; }

__device__ inline std::uint64_t nanoseconds() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__device__ inline std::uint32_t address_of(const void* shared) {
  return lockstep::detail::shared_address(shared);
}

/// Keeps an address in a register. The compiler would work it out at each use, from a slow one.
__device__ inline std::uint32_t kept(std::uint32_t address) {
  return __reduce_max_sync(__activemask(), address);
}

/// The same place in another member's memory.
__device__ inline std::uint32_t on_rank(std::uint32_t address, int rank) {
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
  return address;
}

__device__ inline std::uint32_t load(std::uint32_t address) {
  std::uint32_t word = 0;
  asm volatile("ld.relaxed.cluster.shared::cluster.u32 %0, [%1];"
               : "=r"(word)
               : "r"(address)
               : "memory");
  return word;
}

/// Returns what the word held.
__device__ inline std::uint32_t atomic_or(std::uint32_t address, std::uint32_t bits) {
  asm volatile("atom.relaxed.cluster.shared::cluster.or.b32 %0, [%1], %0;"
               : "+r"(bits)
               : "r"(address)
               : "memory");
  return bits;
}

__device__ inline void init_barrier(std::uint32_t barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

/// Makes the barriers that this thread has set up known to the copy engine.
__device__ inline void publish_barriers() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/// Arrives at a barrier of this block, whose phase must then also see so many bytes land.
__device__ inline void expect_bytes(std::uint32_t barrier, std::uint32_t bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

/// Counts bytes that will never come as landed.
__device__ inline void write_off_bytes(std::uint32_t barrier, std::uint32_t bytes) {
  asm volatile("mbarrier.complete_tx.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

__device__ inline bool phase_has_ended(std::uint32_t barrier, std::uint32_t parity) {
  return lockstep::detail::phase_has_ended(
      static_cast<std::uint64_t*>(__cvta_shared_to_generic(barrier)), parity);
}

/// Only for a phase that no other member can hold up.
__device__ inline void wait_unbounded(std::uint32_t barrier, std::uint32_t parity) {
  while (!phase_has_ended(barrier, parity)) {
  }
}

/// Arrives at a barrier of any member.
__device__ inline void arrive(std::uint32_t barrier) {
  asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(barrier) : "memory");
}

/// Copies a tile into this block, and reports the bytes to its barrier.
__device__ inline void copy(std::uint32_t target, const Source& source, std::uint32_t bytes,
                            std::uint32_t barrier) {
  if (source.map == nullptr) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1], %2, [%3];" ::"r"(target),
        "l"(source.bytes), "r"(bytes), "r"(barrier)
        : "memory");
  } else {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3}], [%4];" ::"r"(target),
        "l"(source.map->descriptor()), "r"(source.column), "r"(source.row), "r"(barrier)
        : "memory");
  }
}

/// The same into every block of `ranks`, each of which has the bytes reported to its own barrier.
__device__ inline void multicast(std::uint32_t target, const Source& source, std::uint32_t bytes,
                                 std::uint32_t barrier, std::uint16_t ranks) {
  if (source.map == nullptr) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
        " [%0], [%1], %2, [%3], %4;" ::"r"(target),
        "l"(source.bytes), "r"(bytes), "r"(barrier), "h"(ranks)
        : "memory");
  } else {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(target),
        "l"(source.map->descriptor()), "r"(source.column), "r"(source.row), "r"(barrier), "h"(ranks)
        : "memory");
  }
}

}  // namespace lockstep::group::detail::cluster
