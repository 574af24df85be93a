// MPI and NVSHMEM are each behind a small module beside the library, loaded on first use. So the
// library starts where they are missing, and a process alone never pays for them.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <lockstep/coop/launch_config.hpp>

#include "comm/transport.hpp"

namespace lockstep::internal {

class MpiModule {
 public:
  virtual ~MpiModule() = default;
  /// A transport between the ranks of the communicator with this Fortran handle.
  virtual std::shared_ptr<MessageTransport> open(int handle) = 0;
  virtual bool is_self(int handle) const = 0;
  virtual int world_size() const = 0;
  /// Runs `action` as MPI_Finalize begins, whoever calls that.
  virtual void before_finish(std::function<void()> action) = 0;

  // For programs that leave MPI's life to Lockstep.

  /// Returns the Fortran handle of all ranks.
  virtual int start() = 0;
  virtual void finish() = 0;
  virtual void abort(int status) = 0;
};

struct KernelLinkData;
enum class Step;

/// A segment that kernels write into.
class KernelSegment : public Segment {
 public:
  /// Enqueues one step of the push protocol.
  virtual void run(Step step, const KernelLinkData& link, Stream stream) = 0;
};

/// NVSHMEM runs once in a process, on one set of ranks.
class NvshmemModule {
 public:
  virtual ~NvshmemModule() = default;
  /// Throws where starting it on the current GPU would end the process.
  virtual void check_fits() = 0;
  virtual bool is_running() = 0;
  /// One rank makes this, and all start with it.
  virtual std::vector<char> make_id() = 0;

  // Collective and blocking.

  virtual void start(const std::vector<char>& id, int rank, int size, int device) = 0;
  /// All ranks name the same size.
  virtual std::shared_ptr<KernelSegment> allocate(std::size_t bytes) = 0;
  virtual void finish() = 0;
};

/// Both throw an Error that says why, if the module cannot be loaded.
MpiModule& mpi_module();
NvshmemModule& nvshmem_module();

}  // namespace lockstep::internal
