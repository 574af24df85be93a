// The rendezvous on a Tensix core.
#pragma once

#include <cstdint>

#include <lockstep/group/detail/rendezvous.hpp>
#include <lockstep/group/tensix/dram.hpp>

namespace lockstep::group::tensix {

/// The Core of detail/rendezvous.hpp. Its addresses are those of a Layout.
struct RendezvousCore {
  CallSite site;

  static detail::Role role(int operand) { return job().duties[operand].role; }
  static std::uint32_t destinations(int operand) { return job().duties[operand].destinations; }
  static std::uint32_t longest_transfer() { return blackhole_limits.longest_transfer; }

  static void set_word(std::uint32_t address, std::uint32_t value) {
    word(memory::shared + address) = value;
  }

  void fetch(std::uint32_t address, const Source& source, std::uint32_t bytes) const {
    const detail::Call call{detail::Scope::block, "Member::request", site};
    char* const target = at<char>(memory::shared + address);
    if (source.map != nullptr) {
      detail::expect(source.map->tile_bytes() == bytes, call,
                     "the map's tiles must have as many bytes as the operand",
                     source.map->tile_bytes());
      return dram::read_window(source, target, call);
    }
    const std::uint32_t from = address_of(source.bytes);
    if ((from - address) % blackhole_limits.read_alignment != 0) {
      report().actual = from;
      report().target = address;
      end_as(State::incongruent);
    }
    dram::read(from, target, bytes, call);
  }

  static void increment_at_leader(int operand, std::uint32_t address) {
    network::add({job().duties[operand].leader, memory::shared + address}, 1);
  }

  static void multicast(int operand, std::uint32_t from, std::uint32_t to, std::uint32_t bytes) {
    network::multicast(memory::shared + from, {job().duties[operand].box, memory::shared + to},
                       bytes, destinations(operand));
  }

  /// Each multicast has waited for the acknowledgement of every destination.
  static void flush() {}

  static bool wait_for(std::uint32_t address, std::uint32_t value) {
    return poll(job().wait_limit_cycles, [=] { return word(memory::shared + address) == value; });
  }
};

class Transport {
 public:
  Transport(const detail::Plan& plan, const detail::Seat& /*seat*/) : plan_(plan) {}

  const unsigned char* memory() const { return block::shared_memory<unsigned char>(); }
  bool request_expired() const { return request_expired_; }

  void request(const Source* sources, CallSite site) {
    const RendezvousCore core{site};
    request_expired_ =
        request_expired_ || !detail::request_tiles(core, plan_, requested_.offset, sources);
    requested_.advance(plan_);
  }

  bool wait(const detail::Cursor& tile, CallSite site) const {
    const RendezvousCore core{site};
    return !request_expired_ && detail::wait_for_tiles(core, plan_, tile.offset);
  }

  // A core's memory outlives its kernel, and the host waits for the whole group before a reset.
  void open() const {}
  void close(const detail::Cursor& /*awaited*/, bool /*gave_up*/) const {}

 private:
  const detail::Plan& plan_;
  detail::Cursor requested_;
  bool request_expired_ = false;
};

}  // namespace lockstep::group::tensix
