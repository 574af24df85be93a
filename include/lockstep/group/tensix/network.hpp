// Requests on the first of a Tensix core's two networks. Packets may overtake each other, so each
// call returns only when its request has been answered. Addresses are the cores' own, from 0.
#pragma once

#include <cstdint>

#include <lockstep/group/tensix/core.hpp>

namespace lockstep::group::tensix::network {

/// A node and an address in it.
struct End {
  std::uint32_t node;
  std::uint32_t address;
};

/// The bits for the control register, and the register that counts the answers.
struct Kind {
  std::uint32_t control;
  std::uint32_t answers;
};

/// For what depends on no other kernel, so that only a fault of the chip can keep it from coming.
template <class Condition>
void await(Condition ready) {
  constexpr std::uint64_t patience_cycles = std::uint64_t{1} << 30;
  if (!poll(patience_cycles, ready)) end_as(State::stalled);
}

inline void request(Kind kind, End target, End reply, std::uint32_t length, std::uint32_t data = 0,
                    std::uint32_t answers = 1) {
  const auto field = [](std::uint32_t offset)->volatile std::uint32_t& {
    return word(0xffb20000 + offset);
  };
  const std::uint32_t answered = field(kind.answers);
  complete_stores();
  field(0x00) = target.address;
  field(0x04) = 0;  // The address's upper half.
  field(0x08) = target.node;
  field(0x0c) = reply.address;
  field(0x10) = 0;
  field(0x14) = reply.node;
  field(0x18) = 0;  // No tag.
  field(0x1c) = kind.control;
  field(0x20) = length;
  field(0x28) = data;
  field(0x40) = 1;  // Starts it, and turns 0 once it is under way.
  await([&] { return field(0x40) == 0; });
  await([&] { return field(kind.answers) - answered >= answers; });
}

inline void read(End from, std::uint32_t to, std::uint32_t bytes) {
  request({0x10, 0x208}, from, {job().node, to}, bytes);
}

inline void write(std::uint32_t from, End to, std::uint32_t bytes) {
  request({0x12, 0x204}, {job().node, from}, to, bytes);
}

/// Atomically, on a core's word at a multiple of 16. Returns what the word held.
inline std::uint32_t add(End to, std::uint32_t amount) {
  constexpr std::uint32_t add_32_bits = 0x107c;
  request({0x11, 0x200}, to, {job().node, memory::scratch_word}, add_32_bits, amount);
  return word(memory::scratch_word);
}

/// A multicast reserves its path, and Blackhole can hang if it meets another on the way. So the
/// cores of a launch take turns, by a ticket lock.
inline void multicast(std::uint32_t from, End to, std::uint32_t bytes, std::uint32_t destinations) {
  const End served{job().lock_node, memory::served_ticket};
  const std::uint32_t ticket = add({job().lock_node, memory::next_ticket}, 1);
  await([&] { return add(served, 0) == ticket; });
  request({0x132, 0x204}, {job().node, from}, to, bytes, 0, destinations);
  add(served, 1);
}

}  // namespace lockstep::group::tensix::network
