// The ranks that work together. Their number changes no bit of any result.
#pragma once

#include <memory>

namespace lockstep {

/// Copies are cheap and name the same ranks. A call that takes a Communicator is collective: every
/// rank makes it, in the same order.
class Communicator {
 public:
  /// This process alone. MPI is not started.
  Communicator() = default;

  int rank() const { return rank_; }
  int size() const { return size_; }

  class Network;
  /// For the library's own layers. Null for a process alone.
  Network* network() const { return network_.get(); }

 private:
  int rank_ = 0;
  int size_ = 1;
  std::shared_ptr<Network> network_;
};

}  // namespace lockstep
