// The calls by which a core reaches main memory and the network.
#include <algorithm>
#include <memory>
#include <vector>

#include <lockstep/coop/barrier.hpp>
#include <lockstep/group/core_grid.hpp>
#include <lockstep/group/detail/copy_tile.hpp>
#include <lockstep/group/detail/sides.hpp>
#include <lockstep/group/refusals.hpp>

#include "group/layout_check.hpp"
#include "group/simulation.hpp"
#include "group/text.hpp"

namespace lockstep::group::core {
namespace {

using detail::Call;
using detail::Scope;
using detail::text;
using detail::this_core;
namespace executor = detail::executor;

CoreGrid& cores() { return this_core().simulation().cores(); }

std::span<std::byte> bytes_of(Coordinate core, std::uint32_t address, std::uint32_t bytes,
                              const Call& call) {
  if (!cores().grid().contains(core)) {
    executor::reject_argument(call, text("core ", to_string(core), " is off the grid"));
  }
  const std::span<std::byte> memory = cores().memory(core);
  if (std::uint64_t{address} + bytes > memory.size()) {
    executor::reject_argument(call, text(bytes, " bytes at ", address, " reach outside the ",
                                         memory.size(), " of local memory"));
  }
  return memory.subspan(address, bytes);
}

std::uint32_t* word_of(Coordinate core, std::uint32_t address, const Call& call) {
  if (address % sizeof(std::uint32_t) != 0) {
    executor::reject_argument(call, text("the address must be a multiple of 4, not ", address));
  }
  return reinterpret_cast<std::uint32_t*>(
      bytes_of(core, address, sizeof(std::uint32_t), call).data());
}

void check_transfer(std::uint64_t from, std::uint32_t to, std::uint32_t bytes,
                    std::uint32_t alignment) {
  const std::uint32_t longest = this_core().limits().longest_transfer;
  if (bytes > longest) throw Refused(TransferTooLong{bytes, longest});
  detail::check_congruent(from, to, alignment);
}

/// A window reads only what lies inside its matrix.
std::uint64_t bytes_read(const Source& source, std::uint32_t bytes) {
  if (source.map == nullptr) return bytes;
  const auto inside = [](std::int64_t first, int count, std::int64_t size) {
    return std::clamp<std::int64_t>(first + count, 0, size) -
           std::clamp<std::int64_t>(first, 0, size);
  };
  const TileMap::Sizes& sizes = source.map->sizes();
  return inside(source.row, sizes.tile_rows, sizes.rows) *
         inside(source.column, sizes.tile_columns, sizes.columns) * source.map->entry_bytes();
}

}  // namespace

Coordinate position() { return this_core().position(); }

void fetch(std::uint32_t address, const Source& source, std::uint32_t bytes, CallSite site) {
  const Call call{Scope::block, "core::fetch", site};
  std::byte* const target = bytes_of(position(), address, bytes, call).data();
  detail::check_source(source, address, bytes, call);
  if (source.map == nullptr) {
    // The default alignment binds only the source, which has been checked.
    const std::uint32_t alignment = this_core().limits().read_alignment;
    check_transfer(reinterpret_cast<std::uintptr_t>(source.bytes), address, bytes,
                   alignment == Limits{}.read_alignment ? 1 : alignment);
  }
  detail::copy_tile(target, source, bytes, 0, 1);
  ++cores().traffic().main_memory_reads;
  cores().traffic().main_memory_bytes += bytes_read(source, bytes);
}

void multicast(const Box& box, std::uint32_t from, std::uint32_t to, std::uint32_t bytes,
               CallSite site) {
  const Call call{Scope::block, "core::multicast", site};
  if (!box.contains(box.last)) executor::reject_argument(call, "the box's corners are reversed");
  const std::span<std::byte> source = bytes_of(position(), from, bytes, call);
  check_transfer(from, to, bytes, this_core().limits().write_alignment);
  const auto payload = std::make_shared<std::vector<std::byte>>(source.begin(), source.end());
  for (int y = box.first.y; y <= box.last.y; ++y) {
    for (int x = box.first.x; x <= box.last.x; ++x) {
      if (Coordinate{x, y} == position()) continue;
      std::byte* const target = bytes_of({x, y}, to, bytes, call).data();
      this_core().send([payload, target] { std::ranges::copy(*payload, target); });
      cores().traffic().network_bytes += bytes;
    }
  }
  ++cores().traffic().multicasts;
}

void increment(Coordinate core, std::uint32_t address, CallSite site) {
  std::uint32_t* const word = word_of(core, address, {Scope::block, "core::increment", site});
  const auto word_bytes = static_cast<int>(this_core().limits().word_bytes);
  if (address % word_bytes != 0) throw Refused(MisalignedWord{Part::ready, address, word_bytes});
  this_core().send([word] { ++*word; });
  ++cores().traffic().increments;
  cores().traffic().network_bytes += sizeof(*word);
}

void flush(CallSite site) {
  wait_until([&core = this_core()] { return core.messages_under_way() == 0; }, site);
}

bool wait_for(std::uint32_t address, std::uint32_t value, CallSite site) {
  const Call call{Scope::lanes, "core::wait_for", site};
  const std::uint32_t* const word = word_of(position(), address, call);
  detail::Simulation& simulation = this_core().simulation();
  const std::uint64_t standstills = simulation.standstills();
  // It gives way even if the word is there, so that any core may be overtaken here.
  executor::poll_again(call, true);
  while (*word != value && simulation.standstills() == standstills) {
    executor::poll_again(call, false);
  }
  simulation.note_progress();
  return *word == value;
}

}  // namespace lockstep::group::core
