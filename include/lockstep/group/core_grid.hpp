// A simulated grid of cores on the host executor. Each core runs one block, whose shared memory is
// the core's private memory and keeps its contents from run to run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <lockstep/coop/call_site.hpp>
#include <lockstep/coop/launch_config.hpp>
#include <lockstep/group/grid.hpp>
#include <lockstep/group/tile_map.hpp>

namespace lockstep::group {

struct Traffic {
  std::uint64_t main_memory_reads = 0;  ///< Calls of core::fetch: one a tile, or a piece of one.
  std::uint64_t main_memory_bytes = 0;
  std::uint64_t multicasts = 0;
  std::uint64_t increments = 0;
  std::uint64_t network_bytes = 0;  ///< Counted at each core that they reach.
};

class LOCKSTEP_VISIBLE CoreGrid final : public Device {
 public:
  /// Every byte of local memory starts as 0xff.
  explicit CoreGrid(Hardware hardware);

  const Grid& grid() const override { return grid_; }

  /// These fail with `no_such_device` off the grid, and with `bad_address` outside local memory.
  std::error_code read(Coordinate core, std::uint32_t address, std::span<std::byte> bytes) override;
  std::error_code write(Coordinate core, std::uint32_t address,
                        std::span<const std::byte> bytes) override;

  std::span<std::byte> memory(Coordinate core);

  /// Since the grid was made, or since the caller last cleared it.
  Traffic& traffic() { return traffic_; }

 private:
  struct alignas(128) Line {
    std::byte bytes[128];
  };

  Grid grid_;
  std::vector<std::vector<Line>> memories_;
  Traffic traffic_;
};

/// Where to run, like on_host and on_device. All cores run on the calling thread.
struct OnGrid {
  CoreGrid& grid;
  std::uint64_t seed = 0;  ///< Decides every delay, and with them the order of all events.
  int longest_delay = 16;  ///< Of a message, and of a core after a wait, in ticks.
  bool reset = true;       ///< False makes `launch` start from what the last run left.
  std::size_t stack_bytes = OnHost{}.stack_bytes;
};

/// Has each of `threads` threads on each of `cores` call `kernel`, and returns when they have
/// finished and every message has arrived. block::id() is the core's position in `cores`.
LOCKSTEP_VISIBLE void run_on_cores(const OnGrid& on, std::span<const Coordinate> cores,
                                   Extent threads, const std::function<void()>& kernel);

/// What a thread of a core can do beyond its block. Addresses are in local memory. Messages arrive
/// after seeded delays, and may overtake each other. What breaks the hardware's limits is refused
/// with TransferTooLong, IncongruentTransfer or MisalignedWord.
namespace core {

LOCKSTEP_VISIBLE Coordinate position();

/// Reads a tile from main memory.
LOCKSTEP_VISIBLE void fetch(std::uint32_t address, const Source& source, std::uint32_t bytes,
                            CallSite site = CallSite::here());

/// Sends what is now at `from` to `to` on every core of the box but this one, running or not.
LOCKSTEP_VISIBLE void multicast(const Box& box, std::uint32_t from, std::uint32_t to,
                                std::uint32_t bytes, CallSite site = CallSite::here());

/// Adds 1 to a core's 4-byte word, atomically.
LOCKSTEP_VISIBLE void increment(Coordinate core, std::uint32_t address,
                                CallSite site = CallSite::here());

/// Waits until all that this core has sent has arrived.
LOCKSTEP_VISIBLE void flush(CallSite site = CallSite::here());

/// Waits until this core's word equals `value`. Returns false once the whole grid has stood still
/// for 32 longest delays: a bound that a slow host cannot trip.
[[nodiscard]] LOCKSTEP_VISIBLE bool wait_for(std::uint32_t address, std::uint32_t value,
                                             CallSite site = CallSite::here());

}  // namespace core
}  // namespace lockstep::group
