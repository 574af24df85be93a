// The rendezvous without clusters. On a core grid thread 0 runs the two-word protocol. On older
// GPUs and on the plain executor, the threads of each block read its tiles for themselves.
#pragma once

#include <lockstep/coop/block_collectives.hpp>
#include <lockstep/group/detail/copy_tile.hpp>
#include <lockstep/group/detail/sides.hpp>

namespace lockstep::group::detail {

class PlainTransport {
 public:
  LOCKSTEP_DEVICE PlainTransport(const Plan& plan, const Seat& seat) : plan_(plan), seat_(seat) {}

  LOCKSTEP_DEVICE const unsigned char* memory() const {
    return block::shared_memory<unsigned char>();
  }

  LOCKSTEP_DEVICE bool request_expired() const { return request_expired_; }

  template <int Operands>
  LOCKSTEP_DEVICE void request(const Source (&sources)[Operands], [[maybe_unused]] CallSite site) {
    const std::uint32_t offset = requested_.offset;
    requested_.advance(plan_);
#ifndef __CUDA_ARCH__
    if (seat_.bindings != nullptr) {
      if (block::thread_id() != 0 || request_expired_) return;
      request_expired_ = !request_on_grid(plan_, seat_, offset, sources, site);
      return;
    }
#endif
    if (seat_.rank >= plan_.shape.receivers()) return;
    LOCKSTEP_UNROLL
    for (int operand = 0; operand < Operands; ++operand) {
      const Layout& layout = plan_.layouts[operand];
#ifndef __CUDA_ARCH__
      check_source(sources[operand], layout.operand + offset, layout.operand_bytes,
                   {Scope::block, "Member::request", site});
#endif
      copy_tile(block::shared_memory<unsigned char>() + layout.operand + offset, sources[operand],
                layout.operand_bytes, block::thread_id(), block::size());
    }
  }

  /// A block barrier, with one verdict for all threads.
  LOCKSTEP_DEVICE bool wait([[maybe_unused]] const Cursor& tile, CallSite site) const {
#ifndef __CUDA_ARCH__
    if (seat_.bindings != nullptr) {
      const bool arrived = block::thread_id() == 0 && !request_expired_ &&
                           wait_on_grid(plan_, seat_, tile.offset, site);
      return block::broadcast(arrived, 0, site);
    }
#endif
    block::barrier(site);
    return true;
  }

  // A core's memory outlives its kernel, and a block that reads for itself has no neighbours.
  LOCKSTEP_DEVICE void open() const {}
  LOCKSTEP_DEVICE void close(const Cursor& /*awaited*/, bool /*gave_up*/) const {}

 private:
  const Plan& plan_;
  Seat seat_;
  Cursor requested_;
  bool request_expired_ = false;
};

}  // namespace lockstep::group::detail
