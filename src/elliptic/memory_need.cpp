#include "elliptic/memory_need.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include <lockstep/coop/device.hpp>
#include <lockstep/error.hpp>

#include "space/space_data.hpp"

namespace lockstep::internal {
namespace {

/// What the machine, the container and the process's limit allow. Other programs are not counted.
double host_bytes(int ranks_on_node) {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(getpagesize());
  if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit)
    bytes = std::min(bytes, limit);
  bytes /= ranks_on_node;
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  return bytes;
}

double free_device_bytes() {
  std::size_t free = 0;
#if LOCKSTEP_HAS_CUDA
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "asking for the GPU's free memory");
#endif
  return static_cast<double>(free);
}

std::string in_words(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6)
                     : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace

double bytes_to_solve(const Space& space, Preconditioner preconditioner, int coefficient_arrays) {
  const Space::Data& data = space.data();
  const auto elements = static_cast<double>(space.element_count());
  const double points = elements * data.basis.cube();
  const auto nodes = static_cast<double>(data.numbering.nodes);
  const auto curved = static_cast<double>(std::ranges::count(data.shapes, Shape::curved) -
                                          std::ranges::count(data.triquadratic, 1));
  const double layout_and_maps = 500 * elements;
  const double level = (8 + 4) * nodes + 8.0 * static_cast<double>(data.numbering.copies) +
                       8 * coefficient_arrays * points + 7 * 8 * curved * data.basis.cube();
  if (preconditioner == Preconditioner::jacobi) return level + layout_and_maps + 5 * 8 * nodes;

  constexpr double with_coarser_levels = 1.15;
  const double smoothed_level = level + 2 * 8 * nodes + 4 * points;
  const double algebraic_levels = 1500 * elements;
  return with_coarser_levels * smoothed_level + 3 * layout_and_maps + algebraic_levels +
         4 * 8 * nodes;
}

void check_memory(const Space& space, const Execution& execution, double bytes) {
  const bool on_gpu = uses_device_memory(execution);
  const double available = on_gpu ? free_device_bytes() : host_bytes(space.ranks().ranks_on_node());
  if (bytes <= available) return;
  const std::string message = fmt::format(
      "a solve with {} unknowns needs about {} of {}, but {} {}; use a lower order, or more ranks "
      "on more {}",
      space.node_count(), in_words(bytes), on_gpu ? "GPU memory" : "memory", in_words(available),
      on_gpu ? "are free" : "is all that it may have", on_gpu ? "GPUs" : "machines");
  if (on_gpu) throw DeviceError(message);
  throw Error(message);
}

}  // namespace lockstep::internal
