// What the host and a Tensix core of Blackhole tell each other, and where. Both compile this file,
// so no field is a pointer or a long.
#pragma once

#include <cstdint>

#include <lockstep/group/detail/rendezvous.hpp>
#include <lockstep/group/limits.hpp>

namespace lockstep::group::tensix {

/// Addresses in a core's memory. The kernel's image starts at 0, and the stack follows it.
namespace memory {
inline constexpr std::uint32_t stack_top = 0x30000;
inline constexpr std::uint32_t job = 0x30000;
inline constexpr std::uint32_t report = 0x30400;
inline constexpr std::uint32_t next_ticket = 0x30500;  ///< Of the lock on multicasts.
inline constexpr std::uint32_t served_ticket = 0x30510;
inline constexpr std::uint32_t scratch_word = 0x30520;
inline constexpr std::uint32_t arguments = 0x31000;
inline constexpr std::uint32_t argument_bytes = 0x1000;
inline constexpr std::uint32_t bounce_buffer = 0x32000;
inline constexpr std::uint32_t shared = 0x40000;  ///< Address 0 of a Layout.
inline constexpr std::uint32_t end = 0x180000;
}  // namespace memory

/// A place on the network, in the form that its registers take.
constexpr std::uint32_t node_at(int x, int y) { return x | y << 6; }

/// A kernel's pointers to DRAM count through pages that are dealt to the banks in turn.
namespace dram {

/// A core has nothing at these addresses, so following such a pointer cannot corrupt its memory.
inline constexpr std::uint32_t begin = 0x10000000;
inline constexpr std::uint32_t end = 0xf0000000;
inline constexpr std::uint32_t page_bytes = blackhole_limits.longest_transfer;

/// The part of a transfer that lies in one page.
struct Piece {
  int x;  ///< Of the bank, on the network.
  int y;
  std::uint32_t address;
  std::uint32_t bytes;
};

constexpr Piece first_piece(std::uint32_t address, std::uint32_t bytes, std::uint32_t banks) {
  const std::uint32_t page = (address - begin) / page_bytes;
  const std::uint32_t offset = address % page_bytes;
  const auto bank = static_cast<int>(page % banks);
  return {17 + bank / 4, 12 + bank % 4 * 3, page / banks * page_bytes + offset,
          bytes < page_bytes - offset ? bytes : page_bytes - offset};
}

}  // namespace dram

/// A member's part in moving one operand.
struct Duty {
  detail::Role role;
  std::uint32_t destinations;
  std::uint32_t leader;  ///< A node.
  std::uint32_t box;     ///< The last corner's node, and the first's 12 bits above it.
};

struct Argument {
  std::uint16_t offset;  ///< From memory::arguments.
  std::uint16_t bytes;
};

inline constexpr int max_arguments = 32;

/// One member's work on one group.
struct Job {
  std::uint64_t wait_limit_cycles;
  std::uint32_t node;       ///< Its own.
  std::uint32_t lock_node;  ///< Whose memory has the tickets.
  std::uint32_t banks;
  Shape shape;
  int group;
  int rank;
  int stages;
  std::uint32_t stage_bytes;
  std::uint32_t shared_bytes;
  int operands;
  Layout layouts[max_operands];
  Duty duties[max_operands];
  Argument arguments[1 + max_arguments];  ///< The kernel object comes first.
};

static_assert(sizeof(Job) == 336, "the host and the core must agree");

enum class State : std::uint32_t {
  not_started,
  running,
  finished,
  gave_up,
  misused,      ///< `call` at `file` and `line` needs `requirement`, but got `actual`.
  incongruent,  ///< The tile at `actual` cannot be read to `target`.
  mismatched,   ///< On the core, argument `target` has `actual` bytes.
  stalled,      ///< The network did not answer.
};

/// The completion words. The host zeroes them, and the core writes `state` last.
struct Report {
  State state;
  std::uint32_t sequence;  ///< Of the last post.
  std::int64_t actual;
  std::uint32_t target;
  std::uint32_t call;  ///< This and the next two are addresses of strings in the image.
  std::uint32_t requirement;
  std::uint32_t file;
  int line;
};

}  // namespace lockstep::group::tensix
