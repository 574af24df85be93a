// The host's way into a Tenstorrent Blackhole: one window on the chip's network.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <lockstep/group/completion.hpp>
#include <lockstep/group/grid.hpp>

namespace lockstep::group {

/// The four calls in which a simulator and a card differ. Each throws DeviceError if it fails; a
/// write's failure may come from a later call. A node is a place on the network: a core, a bank of
/// DRAM or the management processor.
class LOCKSTEP_VISIBLE Link {
 public:
  static constexpr std::uint32_t window_bytes = 2 << 20;

  explicit Link(double cycles_per_second) : cycles_per_second_(cycles_per_second) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  virtual ~Link() = default;

  /// Makes the window start at `address` of `node`, a multiple of `window_bytes`.
  virtual void aim(Coordinate node, std::uint64_t address) = 0;

  // The bytes are at least one, and lie within the window. Writes take effect in order.
  virtual void read(std::uint32_t offset, std::span<std::byte> bytes) = 0;
  virtual void write(std::uint32_t offset, std::span<const std::byte> bytes) = 0;

  /// Lets the cores run for at least so long.
  virtual void pass_time(Seconds time) = 0;

  /// Of the cores' clock. It turns the limits of waits into cycles.
  double cycles_per_second() const { return cycles_per_second_; }

  // Any bytes of a node, through as many windows as they need.
  void read_at(Coordinate node, std::uint64_t address, std::span<std::byte> bytes);
  void write_at(Coordinate node, std::uint64_t address, std::span<const std::byte> bytes);

  template <class T = std::uint32_t>
  T load(Coordinate node, std::uint64_t address) {
    T value{};
    read_at(node, address, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  template <class T>
  void store(Coordinate node, std::uint64_t address, const T& value) {
    write_at(node, address, std::as_bytes(std::span(&value, 1)));
  }

 protected:
  // For implementations: these throw InputError for arguments that break the rules above.
  static void check_aim(Coordinate node, std::uint64_t address);
  static void check_in_window(std::uint32_t offset, std::size_t bytes);

 private:
  double cycles_per_second_;
};

/// Starts a fresh chip in Tenstorrent's simulator, from the file of its library for Blackhole. It
/// runs in a child process, because it exits on a violation; that is a DeviceError here, with the
/// simulator's words. Its second has 10^6 cycles, which is about as fast as it runs.
LOCKSTEP_VISIBLE std::unique_ptr<Link> open_simulator(const std::string& library);

/// The same with the library that the environment variable LOCKSTEP_TTSIM names.
LOCKSTEP_VISIBLE std::unique_ptr<Link> open_simulator();

/// A card, through Tenstorrent's kernel driver. No card has run this code.
LOCKSTEP_VISIBLE std::unique_ptr<Link> open_card(const std::string& device = "/dev/tenstorrent/0");

}  // namespace lockstep::group
