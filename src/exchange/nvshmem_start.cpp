#include "exchange/nvshmem_start.hpp"

#include <algorithm>
#include <cstdlib>

#include <lockstep/coop/device.hpp>

#include "comm/collectives.hpp"
#include "comm/farewell.hpp"
#include "comm/modules.hpp"
#include "comm/network.hpp"

namespace lockstep::internal {

#if LOCKSTEP_HAS_CUDA
namespace {

/// The run of NVSHMEM that Lockstep started in this process, if any.
struct Run {
  std::vector<char> id;
  int rank = 0;
  int size = 0;
  int device = 0;
  std::vector<std::shared_ptr<Communicator::Network>> users;
};

Run& this_run() {
  static Run& run = *new Run;  // It is needed while MPI ends, which may be after static objects.
  return run;
}

/// NVSHMEM ends the process if it finds no path between two GPUs, and ranks that share a GPU take
/// turns on it, for milliseconds each. So it is chosen unasked only where neither can happen.
bool has_own_linked_gpu(const Communicator& communicator, int device) {
  const std::vector<int> devices = all_gather(communicator, std::vector{device});
  if (communicator.size() == 1 || communicator.ranks_on_node() < communicator.size()) return false;
  const auto is_linked = [device](int other) {
    int linked = 0;
    if (other != device && cudaDeviceCanAccessPeer(&linked, device, other) != cudaSuccess) {
      cudaGetLastError();
    }
    return linked != 0;
  };
  return std::ranges::count_if(devices, is_linked) == communicator.size() - 1;
}

void check_can_run(const Communicator& communicator, int device,
                   const std::vector<char>& first_id) {
  nvshmem_module().check_fits();
  const Run& run = this_run();
  const bool fits = nvshmem_module().is_running()
                        ? run.rank == communicator.rank() && run.size == communicator.size() &&
                              run.device == device
                        : run.id.empty();
  if (fits && run.id == first_id) return;
  throw Error("NVSHMEM is already in use, by other code or on other ranks; use the mpi transport");
}

void start(const Communicator& communicator, int device) {
  if (communicator.ranks_on_node() == communicator.size()) {
    // Within a node it needs no network, and fails if it looks for one that is not there.
    setenv("NVSHMEM_REMOTE_TRANSPORT", "none", 0);
    setenv("NVSHMEM_BOOTSTRAP_UID_SOCK_IFNAME", "lo", 0);
    // Its proxy thread would have nothing to do but spin on the rank's core.
    if (std::string_view(std::getenv("NVSHMEM_REMOTE_TRANSPORT")) == "none") {
      setenv("NVSHMEM_DISABLE_LOCAL_ONLY_PROXY", "1", 0);
    }
  }
  // These serve only its collectives.
  setenv("NVSHMEM_DISABLE_NCCL", "1", 0);
  setenv("NVSHMEM_DISABLE_NVLS", "1", 0);

  std::vector<char> id;
  together(communicator, [&] {
    if (communicator.rank() == 0) id = nvshmem_module().make_id();
  });
  broadcast(communicator, id);
  const Run run{id, communicator.rank(), communicator.size(), device, {}};
  run_blocking(communicator, "starting NVSHMEM",
               [run] { nvshmem_module().start(run.id, run.rank, run.size, run.device); });
  this_run() = run;
  mpi_module().before_finish([] {
    // A rank has not left while its kernels may still send.
    if (cudaSetDevice(this_run().device) == cudaSuccess) cudaDeviceSynchronize();
    take_leave();
    // Ending it waits for all ranks, without a deadline.
    const auto has_failed = [](const auto& network) { return network->watch().failed(); };
    if (std::ranges::none_of(this_run().users, has_failed)) nvshmem_module().finish();
  });
}

}  // namespace

bool start_nvshmem(const Communicator& communicator) {
  const bool asked_for = communicator.options().transport == Transport::nvshmem;
  const int device = detail::current_device();
  if (!asked_for && holds_anywhere(communicator, !has_own_linked_gpu(communicator, device))) {
    return false;
  }
  std::vector<char> first_id = this_run().id;
  broadcast(communicator, first_id);
  try {
    together(communicator, [&] { check_can_run(communicator, device, first_id); });
  } catch (const Error&) {
    if (asked_for || communicator.network()->watch().failed()) throw;
    return false;
  }
  if (first_id.empty()) start(communicator, device);
  this_run().users.push_back(communicator.network()->shared_from_this());
  return true;
}
#else
bool start_nvshmem(const Communicator& /*communicator*/) { return false; }
#endif

}  // namespace lockstep::internal
