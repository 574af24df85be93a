// Turns a kernel and its arguments into the bytes that Blackhole's cores get.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include <lockstep/group/blackhole.hpp>
#include <lockstep/group/config.hpp>
#include <lockstep/group/tensix/parameters.hpp>
#include <lockstep/group/tile_map.hpp>

namespace lockstep::group::detail {

using Bytes = std::span<const std::byte>;

/// lockstep_add_blackhole_kernels defines it. It is empty if that found no compiler for the cores.
template <class Kernel>
Bytes blackhole_image();

/// Throws InputError unless the map's matrix, if it has one, lies in one of the chip's arrays.
LOCKSTEP_VISIBLE void check_in_dram(const Blackhole& chip, const TileMap& map);

template <class T>
std::vector<std::byte> bytes_for_core(const Blackhole& chip, const T& value) {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 64,
                "a kernel for Blackhole and its arguments are copied to the cores as bytes");
  if constexpr (std::is_same_v<T, TileMap>) check_in_dram(chip, value);
  if constexpr (std::is_pointer_v<T>) {
    return bytes_for_core(chip, value == nullptr ? 0 : chip.dram_address(value));
  } else {
    const Bytes bytes = std::as_bytes(std::span(&value, 1));
    return {bytes.begin(), bytes.end()};
  }
}

LOCKSTEP_VISIBLE void run_image(const OnBlackhole& on, const Config& config, Bytes image,
                                const std::vector<std::vector<std::byte>>& kernel_and_arguments);

/// The arguments are converted to the parameters' types, as by a call.
template <class Kernel, class... Parameters>
void launch_on_blackhole(tensix::TypeList<Parameters...> /*types*/, const OnBlackhole& on,
                         const Config& config, const Kernel& kernel,
                         const std::type_identity_t<Parameters>&... args) {
  run_image(on, config, blackhole_image<Kernel>(),
            {bytes_for_core(on.chip, kernel), bytes_for_core(on.chip, args)...});
}

}  // namespace lockstep::group::detail
