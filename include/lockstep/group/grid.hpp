// A grid of cores with private memory, and all that a driver must supply for one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include <lockstep/coop/config.hpp>
#include <lockstep/group/limits.hpp>

namespace lockstep::group {

/// A core's column and row. Unless called physical, they count live columns and rows only.
struct Coordinate {
  int x = 0;
  int y = 0;

  bool operator==(const Coordinate&) const = default;
};

LOCKSTEP_VISIBLE std::string to_string(Coordinate core);

/// The cores from one corner to the other, both included.
struct Box {
  Coordinate first;
  Coordinate last;

  bool contains(Coordinate core) const {
    return core.x >= first.x && core.x <= last.x && core.y >= first.y && core.y <= last.y;
  }
  bool operator==(const Box&) const = default;
};

/// What a device says about itself. Columns and rows are physical.
struct Hardware {
  int columns = 0;
  int rows = 0;
  std::vector<int> disabled_columns = {};
  std::vector<int> disabled_rows = {};
  std::uint32_t local_bytes = 256 << 10;  ///< Of each core.
  int banks = 8;                          ///< Of main memory.
  Limits limits = {};
};

/// The live cores. Their indices run along rows.
class LOCKSTEP_VISIBLE Grid {
 public:
  /// Throws InputError if no core is live, a disabled row or column does not exist, or a limit is
  /// out of its range.
  explicit Grid(Hardware hardware);

  const Hardware& hardware() const { return hardware_; }
  int width() const { return static_cast<int>(live_columns_.size()); }
  int height() const { return static_cast<int>(live_rows_.size()); }
  int cores() const { return width() * height(); }
  bool contains(Coordinate core) const {
    return Box{{0, 0}, {width() - 1, height() - 1}}.contains(core);
  }

  // These three refuse what is off the grid.
  Coordinate at(int index) const;
  int index_of(Coordinate core) const;
  Coordinate physical(Coordinate core) const;

 private:
  Hardware hardware_;
  std::vector<int> live_columns_;
  std::vector<int> live_rows_;
};

/// The host's access to the cores' memory. CoreGrid is one, and Blackhole another.
class LOCKSTEP_VISIBLE Device {
 public:
  virtual ~Device() = default;

  virtual const Grid& grid() const = 0;
  virtual std::error_code read(Coordinate core, std::uint32_t address,
                               std::span<std::byte> bytes) = 0;
  virtual std::error_code write(Coordinate core, std::uint32_t address,
                                std::span<const std::byte> bytes) = 0;
};

}  // namespace lockstep::group
