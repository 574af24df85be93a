// Moves the values at single places between ranks, by the push protocol.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <lockstep/communicator.hpp>
#include <lockstep/coop/arithmetic.hpp>
#include <lockstep/execution.hpp>

namespace lockstep::internal {

/// A place i >= 0 is first[i], and a place i < 0 is second[~i].
template <Real T>
struct HaloArrays {
  T* first;
  T* second;
  int components = 1;
  std::int64_t first_stride = 0;  ///< From one component to the next.
  std::int64_t second_stride = 0;

  LOCKSTEP_DEVICE T& at(std::int32_t place, int component) const {
    return place >= 0 ? first[component * first_stride + place]
                      : second[component * second_stride + ~place];
  }
};

/// The k-th place sent is the k-th that the peer receives. Either list may be empty.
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
       const std::vector<HaloPeer>& peers, int most_bytes_a_place = sizeof(double));

  /// Packs and pushes.
  template <Real T>
  void begin(const Execution& execution, const HaloArrays<T>& arrays) const;
  /// Waits, and stores what came.
  template <Real T>
  void end(const Execution& execution, const HaloArrays<T>& arrays) const;

  /// Whether `begin` and `end` only enqueue, so that a CUDA graph can record them.
  bool is_stream_ordered() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace lockstep::internal
