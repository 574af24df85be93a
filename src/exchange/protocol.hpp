// The push protocol, for every transport. Round n of an exchange, counted from 1, goes:
//
//   pack      all slabs, into half n mod 2 of the send buffer, before anything is unpacked
//   push      each slab, once its peer has unpacked round n - 1, with a signal that it is there
//   await     the signals of all peers
//   unpack    in one ordered pass
//   release   the receive slabs to the peers
//
// The wait in `push` gates the put and nothing else. It also proves that the peer has the slab of
// round n - 1, whose half round n + 1 packs again; a put may read its source as late as that.
//
// A Link is run by one host thread (host_link.hpp) or by one block of a kernel
// (gpu/kernel_link.hpp). Its waits are for "at least", and return false if they give up.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lockstep/coop/config.hpp>

namespace lockstep::internal {

/// What goes to one peer and comes from it, in items. An item's size may change between rounds.
struct Route {
  int rank;
  std::int32_t first_sent;
  std::int32_t sent;
  std::int32_t first_received;
  std::int32_t received;
  std::int32_t first_at_peer;  ///< Where the sent items land among those that the peer receives.
};

/// Byte offsets into a rank's memory for one exchange. Those that peers write to are the same on
/// all ranks, and signals are indexed by the other rank, so the lists of peers may differ.
struct SlabLayout {
  int ranks;
  std::size_t receive_bytes;
  std::size_t half_bytes;

  LOCKSTEP_DEVICE static std::size_t whole_lines(std::size_t bytes) {
    return (bytes + 127) / 128 * 128;
  }

  LOCKSTEP_DEVICE static std::size_t done(int rank) { return rank * sizeof(std::uint64_t); }
  LOCKSTEP_DEVICE std::size_t ready(int rank) const { return signal_bytes() + done(rank); }
  LOCKSTEP_DEVICE std::size_t slabs() const { return 2 * signal_bytes(); }
  LOCKSTEP_DEVICE std::size_t half(std::uint64_t round) const {
    return slabs() + whole_lines(receive_bytes) + round % 2 * whole_lines(half_bytes);
  }
  LOCKSTEP_DEVICE std::size_t total() const { return half(1) + whole_lines(half_bytes); }

 private:
  LOCKSTEP_DEVICE std::size_t signal_bytes() const { return whole_lines(done(ranks)); }
};

enum class Step { push, await, release };

template <class Link>
LOCKSTEP_DEVICE void run_step(Step step, Link& link, std::uint64_t round) {
  for (int peer = 0; peer < link.peers(); ++peer) {
    const Route route = link.route(peer);
    if (step == Step::push && route.sent > 0) {
      if (!link.wait_ready(peer, round - 1)) return;
      link.put(peer, link.half(round), round);
    }
    if (step == Step::await && route.received > 0 && !link.wait_done(peer, round)) return;
    if (step == Step::release && route.received > 0) link.signal_ready(peer, round);
  }
}

}  // namespace lockstep::internal
