#pragma once

#include <lockstep/group/grid.hpp>

namespace lockstep::group::detail {

/// Why a Device cannot read or write these bytes, if it cannot.
inline std::error_code check_access(const Grid& grid, Coordinate core, std::uint32_t address,
                                    std::size_t bytes) {
  if (!grid.contains(core)) return std::make_error_code(std::errc::no_such_device);
  if (address + bytes > grid.hardware().local_bytes) {
    return std::make_error_code(std::errc::bad_address);
  }
  return {};
}

}  // namespace lockstep::group::detail
