// The ranks that work together. Their number changes no bit of any result.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <string_view>

#include <lockstep/error.hpp>

namespace lockstep {

/// How values travel between ranks.
enum class Transport {
  automatic,  ///< `nvshmem` if the ranks have a GPU each, linked within one node; else `mpi`.
  mpi,        ///< Shared windows for host memory within a node, and messages for the rest.
  nvshmem,    ///< As `mpi`, but GPUs push their values to each other without the host.
  two_sided,  ///< MPI messages for everything.
};

/// The name used on the command line: "auto", "mpi", "nvshmem" or "two-sided".
std::string_view transport_name(Transport transport);

/// The inverse of `transport_name`. Throws InputError for any other text.
Transport parse_transport(std::string_view name);

/// The same on every rank.
struct CommunicatorOptions {
  Transport transport = Transport::automatic;
  /// How long a rank may stay silent, as it is in its own code, while another waits for it.
  double timeout_seconds = std::numeric_limits<double>::infinity();
};

/// Throws InputError for options that make no sense.
void check_options(const CommunicatorOptions& options);

/// Another rank ended, fell silent or gave up. Every later call on its communicator throws it
/// again.
class PeerError : public Error {
 public:
  PeerError(const std::string& message, int rank, std::int64_t round)
      : Error(message), rank_(rank), round_(round) {}

  /// The rank at fault, or -1 if it stopped inside a call of MPI that does not tell.
  int rank() const { return rank_; }
  std::int64_t round() const { return round_; }

 private:
  int rank_;
  std::int64_t round_;
};

/// Copies are cheap and name the same ranks. A call that takes a Communicator is collective: every
/// rank makes it, in the same order, from one thread at a time. Destructors wait for no rank.
class Communicator {
 public:
  /// This process alone. MPI is not started.
  Communicator() = default;

  /// The ranks of an MPI communicator, given by its Fortran handle; <lockstep/mpi.hpp> takes an
  /// MPI_Comm. Collective. Lockstep works on a duplicate, and the caller starts and ends MPI.
  static Communicator from_fortran(int handle, const CommunicatorOptions& options = {});

  int rank() const { return rank_; }
  int size() const { return size_; }
  int rank_on_node() const;
  int ranks_on_node() const;
  CommunicatorOptions options() const;

  /// This rank's share of the cores that it may use, at least 1; or OMP_NUM_THREADS, if set.
  int default_threads() const;

  /// Makes a GPU of the node this thread's current one, the next for each rank. Without any it does
  /// nothing.
  void choose_gpu() const;

  /// Collective. Runs work that talks to no other rank. If it throws anywhere, all ranks throw the
  /// lowest failing rank's error, which then names that rank. The communicator stays usable.
  void together(const std::function<void()>& work) const;

  /// Runs work that makes collective calls. If it throws on this rank alone, the others leave their
  /// waits with that error, and the communicator is of no further use. May be nested.
  void collectively(const std::function<void()>& work) const;

  /// For a rank that cannot go on; not collective. The others leave their waits with a PeerError
  /// that gives this reason.
  void abandon(std::string_view reason) const;

  class Network;
  explicit Communicator(std::shared_ptr<Network> network);
  /// For the library's own layers. Null for a process alone.
  Network* network() const { return network_.get(); }

 private:
  int rank_ = 0;
  int size_ = 1;
  std::shared_ptr<Network> network_;
};

}  // namespace lockstep
