// Moves single values between ranks, by the push protocol.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <lockstep/communicator.hpp>
#include <lockstep/execution.hpp>

namespace lockstep::internal {

/// A place i >= 0 is first[i], and a place i < 0 is second[~i]. The k-th value sent is the k-th
/// that the peer receives. Either list may be empty.
struct HaloPeer {
  int rank;
  std::vector<std::int32_t> sent;
  std::vector<std::int32_t> received;
};

/// Copies share their state. All ranks make the same calls, also those with no peers.
class Halo {
 public:
  /// Does nothing.
  Halo() = default;
  /// For arrays in the memory of that backend. The peers are other ranks, each named once.
  Halo(const Communicator& communicator, const Execution& resolved,
       const std::vector<HaloPeer>& peers);

  /// Packs and pushes.
  void begin(const Execution& execution, const double* first, const double* second) const;
  /// Waits, and stores what came.
  void end(const Execution& execution, double* first, double* second) const;
  /// Throws if a wait on the device gave up. Call it after synchronizing the stream.
  void check() const;

  /// Whether `begin` and `end` only enqueue, so that a CUDA graph can record them.
  bool is_stream_ordered() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace lockstep::internal
