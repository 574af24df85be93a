// Runs a kernel in groups. Every thread calls kernel(member, args...), with a group::Member&;
// otherwise a kernel is what lockstep::launch takes.
#pragma once

#include <concepts>

#include <lockstep/coop/launch.hpp>
#include <lockstep/group/core_grid.hpp>
#include <lockstep/group/detail/blackhole_launch.hpp>
#include <lockstep/group/member.hpp>

#ifdef __CUDACC__
#include <lockstep/group/detail/cluster_launch.cuh>
#include <lockstep/group/detail/tile_descriptor.cuh>
#endif

namespace lockstep::group {

template <class Where>
concept HostSide = std::same_as<Where, OnHost> || std::same_as<Where, OnGrid>;

/// Returns when all groups have finished. On a core grid, as many as fit run side by side, each
/// after a reset. On the plain executor each member reads for itself. Throws what lockstep::launch
/// does, a refusal, or Abandoned.
template <HostSide Where, class Kernel, class... Args>
void launch(const Where& where, const Config& config, const Kernel& kernel, const Args&... args) {
  lockstep::detail::check_shape({.threads = config.threads},
                                lockstep::detail::max_threads_of<Kernel>);
  detail::run_members(where, config, [&](const detail::Plan& plan, const detail::Seat& seat) {
    return Member::run(plan, seat, kernel, args...);
  });
}

/// Enqueues each group as a thread-block cluster, or as blocks that read for themselves where there
/// are no clusters. A graph can capture it. Abandoned comes from `synchronize`.
template <class Kernel, class... Args>
static void launch(OnDevice /*device*/, const Config& config, [[maybe_unused]] const Kernel& kernel,
                   [[maybe_unused]] const Args&... args) {
  lockstep::detail::check_shape({.threads = config.threads},
                                lockstep::detail::max_threads_of<Kernel>);
  [[maybe_unused]] detail::Plan plan = detail::plan_clusters(config);
#ifdef __CUDACC__
  if (config.groups > 0) detail::launch_on_device(plan, config, kernel, args...);
#else
  throw DeviceError("cannot launch on the GPU from a file that nvcc did not compile");
#endif
}

/// Returns when all groups have ended. lockstep_add_blackhole_kernels must have named the kernel,
/// and pointers must lead into DramArrays. Throws as on a core grid, and also DeviceError, or
/// TimedOut for a member that does not start or end.
template <class Kernel, class... Args>
void launch(const OnBlackhole& on, const Config& config, const Kernel& kernel,
            const Args&... args) {
  detail::launch_on_blackhole(tensix::ParametersOf<Kernel>{}, on, config, kernel, args...);
}

// For Config::lay_out.
inline Limits limits_of(const OnHost& /*host*/) { return {}; }
inline Limits limits_of(OnDevice /*device*/) { return {}; }
inline Limits limits_of(const OnGrid& on) { return on.grid.grid().hardware().limits; }
inline Limits limits_of(const OnBlackhole& on) { return on.chip.grid().hardware().limits; }

template <HostSide Where, class T>
TileMap map_tiles(const Where& /*where*/, const T* matrix, const TileMap::Sizes& sizes) {
  return {matrix, sizes};
}

/// The matrix must lie in one DramArray.
template <class T>
TileMap map_tiles(const OnBlackhole& on, const T* matrix, const TileMap::Sizes& sizes) {
  const TileMap map(matrix, sizes);
  detail::check_in_dram(on.chip, map);
  return map;
}

/// On a GPU the rows must be aligned; see TileMap::rows_are_aligned.
template <class T>
static TileMap map_tiles(OnDevice /*device*/, const T* matrix, const TileMap::Sizes& sizes) {
  TileMap map(matrix, sizes);
  if (!map.rows_are_aligned()) {
    throw InputError("on a GPU, each row of a tile map must start at a multiple of 16 bytes");
  }
#ifdef __CUDACC__
  detail::encode_descriptor(map);
  return map;
#else
  throw DeviceError("cannot map tiles for the GPU from a file that nvcc did not compile");
#endif
}

// Nothing is left to wait for; these let one source serve all sides.
inline void synchronize(const OnGrid& /*on*/, Stream /*stream*/ = nullptr) {}
inline void synchronize(const OnBlackhole& /*on*/, Stream /*stream*/ = nullptr) {}

}  // namespace lockstep::group
