// What a Blackhole consists of, by its telemetry, and the host's access to its cores.
#include <atomic>
#include <bit>
#include <ios>
#include <map>
#include <utility>

#include <lockstep/group/blackhole.hpp>
#include <lockstep/group/tensix/job.hpp>

#include "group/local_access.hpp"
#include "group/text.hpp"

namespace lockstep::group {
namespace {

constexpr Coordinate management_processor{8, 0};

/// The address of each tag's value. The table is a version, a count, and an entry for each tag.
std::map<int, std::uint32_t> find_telemetry(Link& link) {
  const auto load = [&](std::uint32_t address) { return link.load(management_processor, address); };
  const auto in_its_memory = [](std::uint32_t address) {
    return address >> 19 == 0x10000000 >> 19;
  };
  const std::uint32_t table = load(0x80030434);
  const std::uint32_t values = load(0x80030430);
  if (!in_its_memory(table) || !in_its_memory(values)) {
    throw DeviceError(detail::text("the chip's firmware offers no telemetry: its table is at 0x",
                                   std::hex, table, ", and its values at 0x", values));
  }
  const std::uint32_t version = load(table) >> 16 & 0xff;
  const std::uint32_t count = load(table + 4);
  if (version > 1 || count > 0xffff) {
    throw DeviceError(
        detail::text("cannot read telemetry of version ", version, " with ", count, " entries"));
  }
  std::map<int, std::uint32_t> addresses;
  for (std::uint32_t at = 0; at < count; ++at) {
    const std::uint32_t entry = load(table + 8 + 4 * at);
    addresses[static_cast<int>(entry & 0xffff)] = values + 4 * (entry >> 16);
  }
  return addresses;
}

/// The firmware renumbers columns and banks so that the disabled ones come last.
Hardware ask_for_hardware(Link* link) {
  if (link == nullptr) throw InputError("a Blackhole needs a link, not a null pointer");
  const std::map<int, std::uint32_t> telemetry = find_telemetry(*link);
  const auto count_enabled = [&](int tag, int all, const char* name) {
    if (!telemetry.contains(tag)) return all;
    const std::uint32_t mask = link->load(management_processor, telemetry.at(tag));
    const int enabled = std::popcount(mask & ((1U << all) - 1));
    if (enabled == 0) throw DeviceError(detail::text("the chip's telemetry shows no live ", name));
    return enabled;
  };
  Hardware hardware{.columns = 14,
                    .rows = 10,
                    .local_bytes = tensix::memory::end - tensix::memory::shared,
                    .banks = count_enabled(36, 8, "bank"),
                    .limits = blackhole_limits};
  for (int column = count_enabled(34, hardware.columns, "column"); column < hardware.columns;
       ++column) {
    hardware.disabled_columns.push_back(column);
  }
  return hardware;
}

/// No process has memory at such addresses, so the host's pointers are told from each chip's.
std::uint64_t new_pointer_tag() {
  static std::atomic<std::uint16_t> chips = 0;
  return (std::uint64_t{0x7e7e0000} | chips++) << 32;
}

}  // namespace

Blackhole::Blackhole(std::unique_ptr<Link> link)
    : link_(std::move(link)), grid_(ask_for_hardware(link_.get())), tag_(new_pointer_tag()) {}

// The network's first column and first two rows have no cores, nor have its columns 8 and 9.
Coordinate Blackhole::node_of(Coordinate core) const {
  const Coordinate physical = grid_.physical(core);
  return {physical.x + (physical.x < 7 ? 1 : 3), physical.y + 2};
}

std::error_code Blackhole::read(Coordinate core, std::uint32_t address,
                                std::span<std::byte> bytes) {
  const std::error_code error = detail::check_access(grid_, core, address, bytes.size());
  if (!error) link_->read_at(node_of(core), tensix::memory::shared + address, bytes);
  return error;
}

std::error_code Blackhole::write(Coordinate core, std::uint32_t address,
                                 std::span<const std::byte> bytes) {
  const std::error_code error = detail::check_access(grid_, core, address, bytes.size());
  if (!error) link_->write_at(node_of(core), tensix::memory::shared + address, bytes);
  return error;
}

// Kernels read nothing else over the network.
std::uint32_t Blackhole::main_memory_reads(Coordinate core) {
  constexpr std::uint32_t reads_answered = 0xffb20208;
  return link_->load(node_of(core), reads_answered);
}

}  // namespace lockstep::group
