// The rendezvous in a Hopper cluster, where the words of a layout are hardware barriers:
//
//   ready    on the leader, counts the destinations
//   arrival  the first operand's counts the bytes of all operands
//   valid    the first operand's counts the threads that have left a stage. A block barrier has
//            shown that already, but racecheck does not follow one into another block.
//
// Thread 0 moves the tiles. All threads pass through `wait` at the same moment, with nothing else
// to run, so each branch on its usual path costs a kernel dearly.
#pragma once

#include <cstdint>

#include <lockstep/coop/queries.hpp>
#include <lockstep/group/detail/cluster_instructions.cuh>
#include <lockstep/group/detail/sides.hpp>

namespace lockstep::group::detail {

class ClusterTransport {
 public:
  __device__ ClusterTransport(const Plan& plan, const Seat& seat)
      : plan_(plan),
        rank_(seat.rank),
        moves_(block::thread_id() == 0),
        base_(cluster::kept(cluster::address_of(block::shared_memory<unsigned char>()))) {}

  __device__ const unsigned char* memory() const {
    return static_cast<const unsigned char*>(__cvta_shared_to_generic(base_));
  }

  __device__ bool request_expired() const { return sent_of_last_ != max_operands; }

  /// No member may be written to before it has started and set up its barriers.
  __device__ void open() const {
    if (moves_) {
      notes() = {};
      init_barriers();
    }
    meet_group();
  }

  template <int Operands>
  __device__ void request(const Source (&sources)[Operands], CallSite /*site*/) {
    if (!moves_ && !plan_.multicasts) return;
    const std::uint32_t stage = base_ + requested_.offset;
    const std::uint32_t parity = requested_.parity;
    if (plan_.multicasts) cluster::arrive(stage + plan_.layouts[0].valid);
    if (request_expired()) return;
    requested_.advance(plan_);
    if (!moves_) return;

    const std::uint32_t arrival = stage + plan_.layouts[0].arrival;
    const std::uint32_t bytes = plan_.bytes_for[rank_];
    Route routes[Operands];
    LOCKSTEP_UNROLL
    for (int operand = 0; operand < Operands; ++operand) {
      routes[operand] = plan_.routes[rank_][operand];
    }
    if (plan_.multicasts) cluster::wait_unbounded(stage + plan_.layouts[0].valid, parity);

    // All announcements go out before this member waits for anyone else's.
    cluster::expect_bytes(arrival, bytes);
    LOCKSTEP_UNROLL
    for (int operand = 0; operand < Operands; ++operand) {
      if (routes[operand].leader() == rank_) continue;
      cluster::arrive(
          cluster::on_rank(stage + plan_.layouts[operand].ready, routes[operand].leader()));
    }

    LOCKSTEP_UNROLL
    for (int operand = 0; operand < Operands; ++operand) {
      const Layout& layout = plan_.layouts[operand];
      const Route route = routes[operand];
      if (route.leader() != rank_) continue;
      if (route.destinations() == 0) {
        if (bytes == 0) continue;
        cluster::copy(stage + layout.operand, sources[operand], layout.operand_bytes, arrival);
      } else if (wait_for(stage + layout.ready, parity)) {
        cluster::multicast(stage + layout.operand, sources[operand], layout.operand_bytes, arrival,
                           route.receivers());
      } else {
        sent_of_last_ = operand;
        return;
      }
    }
  }

  /// A block barrier, with one verdict for all threads.
  __device__ bool wait(const Cursor& tile, CallSite /*site*/) const {
    const std::uint32_t arrival = base_ + tile.offset + plan_.layouts[0].arrival;
    const bool arrived = cluster::phase_has_ended(arrival, tile.parity);
    if (__builtin_expect(cluster::all_of_block(arrived && !request_expired()), true)) return true;

    // One thread polls. The others must look once more for the tile to be visible to them.
    const bool in_time = !moves_ || (!request_expired() && wait_for(arrival, tile.parity));
    if (!cluster::all_of_block(in_time)) return false;
    cluster::wait_unbounded(arrival, tile.parity);
    return true;
  }

  /// After the first meeting nobody starts a copy, so each member can learn which are on their way
  /// to it. After the second, nobody touches another's memory.
  __device__ void close(const Cursor& awaited, bool gave_up) const {
    if (moves_) {
      notes().last = {requested_.tiles, sent_of_last_};
      if (gave_up) raise_abort();
    }
    meet_group();
    if (moves_ && plan_.bytes_for[rank_] > 0) drain(awaited);
    meet_group();
  }

 private:
  /// How far a member's requests got.
  struct LastRequest {
    std::uint32_t tiles;  ///< Announced in all.
    int operands;         ///< Of the last, those that it sent or left to others.
  };

  struct Notes {
    std::uint32_t aborted;
    LastRequest last;
  };

  __device__ static Notes& notes() {
    __shared__ Notes instance;
    return instance;
  }

  template <class Word>
  __device__ static Word note_of(int rank, const Word& own) {
    return static_cast<Word>(cluster::load(cluster::on_rank(cluster::address_of(&own), rank)));
  }

  __device__ void meet_group() const {
    if (plan_.shape.members() > 1) {
      cluster::barrier();
    } else {
      __syncthreads();
    }
  }

  __device__ void init_barriers() const {
#pragma unroll 1
    for (int count = 0; count < plan_.stages; ++count) {
      const std::uint32_t stage = base_ + count * plan_.stage_bytes;
      cluster::init_barrier(stage + plan_.layouts[0].arrival, 1);
      cluster::init_barrier(stage + plan_.layouts[0].valid, block::size());
#pragma unroll 1
      for (int operand = 0; operand < plan_.operands; ++operand) {
        const int destinations = plan_.routes[rank_][operand].destinations();
        if (destinations == 0) continue;
        cluster::init_barrier(stage + plan_.layouts[operand].ready, destinations);
      }
    }
    cluster::publish_barriers();
  }

  /// Ends the other members' waits at once.
  __device__ void raise_abort() const {
#pragma unroll 1
    for (int rank = 0; rank < plan_.shape.members(); ++rank) {
      cluster::atomic_or(cluster::on_rank(cluster::address_of(&notes().aborted), rank), 1);
    }
  }

  /// Waits for each tile that was announced, after writing off the operands that were never sent.
  /// A copy that was started lands within microseconds, so the limit is only a last resort. The
  /// kernel then crashes, as leaving would let the copy land in another block's memory.
  __device__ void drain(Cursor tile) const {
    constexpr std::uint64_t limit = 2'000'000'000;
#pragma unroll 1
    for (; static_cast<int>(requested_.tiles - tile.tiles) > 0; tile.advance(plan_)) {
      const std::uint32_t arrival = base_ + tile.offset + plan_.layouts[0].arrival;
#pragma unroll 1
      for (int operand = 0; operand < plan_.operands; ++operand) {
        const int leader = plan_.routes[rank_][operand].leader();
        const auto lead = static_cast<int>(note_of(leader, notes().last.tiles) - tile.tiles);
        if (lead > 1 || (lead == 1 && operand < note_of(leader, notes().last.operands))) continue;
        cluster::write_off_bytes(arrival, plan_.layouts[operand].operand_bytes);
      }
      const std::uint64_t start = cluster::nanoseconds();
      while (!cluster::phase_has_ended(arrival, tile.parity)) {
        if (cluster::nanoseconds() - start > limit &&
            !cluster::phase_has_ended(arrival, tile.parity)) {
          __trap();
        }
      }
    }
  }

  __device__ bool wait_for(std::uint32_t barrier, std::uint32_t parity) const {
    if (__builtin_expect(cluster::phase_has_ended(barrier, parity), true)) return true;
    for (const std::uint64_t start = cluster::nanoseconds();;) {
      // The last look comes after the verdict, in case this block was merely held up.
      const bool over = cluster::atomic_or(cluster::address_of(&notes().aborted), 0) != 0 ||
                        cluster::nanoseconds() - start > plan_.wait_limit_nanoseconds;
      if (cluster::phase_has_ended(barrier, parity)) return true;
      if (over) return false;
      constexpr unsigned long_wait = 20'000;
      if (cluster::nanoseconds() - start > long_wait) __nanosleep(long_wait);
    }
  }

  const Plan& plan_;
  int rank_;
  bool moves_;
  std::uint32_t base_;  ///< Of the launch's shared memory.

  Cursor requested_;
  int sent_of_last_ = max_operands;  ///< Fewer if the last request expired, at that operand.
};

}  // namespace lockstep::group::detail
