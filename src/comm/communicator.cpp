#include <lockstep/communicator.hpp>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include <lockstep/job.hpp>

#include <lockstep/coop/device.hpp>

#include "comm/farewell.hpp"
#include "comm/modules.hpp"
#include "comm/network.hpp"
#include "runtime/names.hpp"
#include "runtime/parallel.hpp"

namespace lockstep {

using namespace internal;

namespace {

constexpr Names<Transport, 4> names{"transport",
                                    {{
                                        {Transport::automatic, "auto"},
                                        {Transport::mpi, "mpi"},
                                        {Transport::nvshmem, "nvshmem"},
                                        {Transport::two_sided, "two-sided"},
                                    }}};

}  // namespace

std::string_view transport_name(Transport transport) { return names.name_of(transport); }

Transport parse_transport(std::string_view name) { return names.parse(name); }

void check_options(const CommunicatorOptions& options) {
  transport_name(options.transport);
  if (options.timeout_seconds > 0) return;
  throw InputError(fmt::format("the timeout must be a positive number of seconds, not {}",
                               options.timeout_seconds));
}

Communicator::Communicator(std::shared_ptr<Network> network)
    : rank_(network->transport()->rank()),
      size_(network->transport()->size()),
      network_(std::move(network)) {}

Communicator Communicator::from_fortran(int handle, const CommunicatorOptions& options) {
  check_options(options);
  MpiModule& mpi = mpi_module();
  Communicator ranks = connect(mpi.open(handle), options);
  if (!mpi.is_self(handle)) job::check_joined(mpi.world_size());
  if (ranks.size() > 1) keep_until_mpi_ends(ranks.network()->shared_watch());
  return ranks;
}

int Communicator::rank_on_node() const {
  if (!network_) return 0;
  return static_cast<int>(std::ranges::find(network_->node, rank_) - network_->node.begin());
}

int Communicator::ranks_on_node() const {
  return network_ ? static_cast<int>(network_->node.size()) : 1;
}

CommunicatorOptions Communicator::options() const {
  return network_ ? network_->options() : CommunicatorOptions{};
}

int Communicator::default_threads() const {
  const int allowed = resolve_threads(0);
  if (size_ == 1 || std::getenv("OMP_NUM_THREADS") != nullptr) return allowed;
  return std::min(allowed, network_->own_cores);
}

void Communicator::choose_gpu() const {
#if LOCKSTEP_HAS_CUDA
  if (!device_available()) return;
  int gpus = 0;
  check_cuda(cudaGetDeviceCount(&gpus), "counting the GPUs");
  check_cuda(cudaSetDevice(rank_on_node() % gpus), "choosing a GPU");
#endif
}

void Communicator::together(const std::function<void()>& work) const {
  internal::together(*this, work);
}

void Communicator::collectively(const std::function<void()>& work) const {
  internal::collectively(*this, work);
}

void Communicator::abandon(std::string_view reason) const {
  if (size_ == 1) return;
  const Round round = network_->round();
  network_->watch().announce(
      {Failure::Kind::peer, rank_, round.number,
       fmt::format("rank {} gave up in {}: {}", rank_, round.text(), reason)});
}

}  // namespace lockstep
