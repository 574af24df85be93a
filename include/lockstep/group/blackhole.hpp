// Tenstorrent's Blackhole as a grid of cores, and arrays in its DRAM. docs/blackhole.md is the
// guide.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include <lockstep/group/grid.hpp>
#include <lockstep/group/link.hpp>

namespace lockstep::group {

/// One chip, for one thread at a time. All its calls throw DeviceError if the link fails.
class LOCKSTEP_VISIBLE Blackhole final : public Device {
 public:
  /// Asks the chip's telemetry for its live columns and banks.
  explicit Blackhole(std::unique_ptr<Link> link);
  Blackhole(const Blackhole&) = delete;
  Blackhole& operator=(const Blackhole&) = delete;

  const Grid& grid() const override { return grid_; }

  /// As those of CoreGrid. Addresses count from the start of a member's shared memory.
  std::error_code read(Coordinate core, std::uint32_t address, std::span<std::byte> bytes) override;
  std::error_code write(Coordinate core, std::uint32_t address,
                        std::span<const std::byte> bytes) override;

  /// The chip's own count, modulo 2^32, of the reads that DRAM has answered for this core.
  std::uint32_t main_memory_reads(Coordinate core);

  Link& link() { return *link_; }
  Coordinate node_of(Coordinate core) const;

  // What DramArray is made of. The pointers are for kernels; the host cannot follow them.
  void* allocate(std::size_t count, std::size_t element_bytes);
  void release(const void* first) noexcept;
  void copy_to_dram(void* target, std::span<const std::byte> bytes);
  void copy_from_dram(const void* source, std::span<std::byte> bytes);

  /// What a core knows the pointer as. Throws InputError unless so many bytes are in one array.
  std::uint32_t dram_address(const void* pointer, std::uint64_t bytes = 0) const;

 private:
  std::unique_ptr<Link> link_;
  Grid grid_;
  std::uint64_t tag_;                              ///< The upper half of this chip's pointers.
  std::map<std::uint32_t, std::uint32_t> arrays_;  ///< The bytes from each address.
};

/// Elements in a chip's DRAM, from the start of a page of 16 KiB. The chip must outlive it.
template <class T>
  requires std::is_trivially_copyable_v<T>
class DramArray {
 public:
  /// The elements are not initialised.
  DramArray(Blackhole& chip, std::size_t size)
      : data_(static_cast<T*>(chip.allocate(size, sizeof(T))), Release{&chip}), size_(size) {}
  DramArray(Blackhole& chip, std::span<const T> values) : DramArray(chip, values.size()) {
    write(values);
  }

  /// For a kernel's arguments and for map_tiles.
  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }

  /// From the first element on.
  void write(std::span<const T> values) { chip().copy_to_dram(data(), std::as_bytes(values)); }

  std::vector<T> read() const {
    std::vector<T> values(size_);
    chip().copy_from_dram(data(), std::as_writable_bytes(std::span(values)));
    return values;
  }

 private:
  struct Release {
    Blackhole* chip;
    void operator()(T* first) const { chip->release(first); }
  };

  Blackhole& chip() const { return *data_.get_deleter().chip; }

  std::unique_ptr<T, Release> data_;
  std::size_t size_;
};

/// Where to run, like on_host and on_device.
struct OnBlackhole {
  Blackhole& chip;
  double group_limit_seconds = 600;  ///< How long the host waits for one group to end.
  bool reset = true;                 ///< False makes `launch` start from what the last run left.
};

}  // namespace lockstep::group
