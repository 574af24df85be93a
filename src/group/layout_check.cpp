#include "group/layout_check.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include <lockstep/group/refusals.hpp>

#include "group/text.hpp"

namespace lockstep::group::detail {
namespace {

// Addresses have 32 bits and regions 64, so no sum here overflows.

void check_operand(const Region& operand, std::uint64_t local_bytes, const Limits& limits) {
  constexpr int alignment = 16;
  if (operand.bytes == 0) throw Refused(EmptyOperand{operand.address});
  if ((operand.address | operand.bytes) % alignment != 0) {
    throw Refused(MisalignedOperand{operand.address, operand.bytes, alignment});
  }
  if (operand.address % limits.read_alignment != 0) {
    throw Refused(UnreadableOperand{operand.address, static_cast<int>(limits.read_alignment)});
  }
  if (operand.address + operand.bytes > local_bytes) {
    throw Refused(OperandOutsideMemory{operand.address, operand.bytes, local_bytes});
  }
}

void check_word(const Region& word, std::uint64_t local_bytes) {
  if (word.address % word.bytes != 0) {
    throw Refused(MisalignedWord{word.part, word.address, static_cast<int>(word.bytes)});
  }
  if (word.address + word.bytes > local_bytes) {
    throw Refused(WordOutsideMemory{word.part, word.address, local_bytes});
  }
}

void check_disjoint(std::vector<Region>& regions) {
  std::ranges::stable_sort(regions, {}, &Region::address);
  const auto clash = std::ranges::adjacent_find(regions, [](const Region& low, const Region& high) {
    return low.address + low.bytes > high.address;
  });
  if (clash != regions.end()) throw Refused(Overlap{clash[0], clash[1]});
}

}  // namespace

void check_limits(const Limits& limits) {
  const auto check = [](const char* name, std::uint32_t limit, std::uint32_t least,
                        std::uint32_t most) {
    if (!std::has_single_bit(limit) || limit < least || limit > most) {
      throw InputError(
          text(name, " must be a power of two from ", least, " to ", most, ", not ", limit));
    }
  };
  check("word_bytes", limits.word_bytes, 4, 128);
  check("read_alignment", limits.read_alignment, 16, 128);
  check("write_alignment", limits.write_alignment, 1, 128);
  check("longest_transfer", limits.longest_transfer, 128, Limits{}.longest_transfer);
}

void check_congruent(std::uint64_t from, std::uint64_t to, std::uint32_t alignment) {
  if (from % alignment != to % alignment) {
    throw Refused(IncongruentTransfer{from, to, static_cast<int>(alignment)});
  }
}

void check_layouts(std::span<const Layout> layouts, const LayoutRules& rules) {
  const std::uint64_t word_bytes = rules.limits.word_bytes;
  std::vector<Region> regions;
  for (int stage = 0; stage < rules.stages; ++stage) {
    const std::uint64_t offset = std::uint64_t{rules.stage_bytes} * stage;
    for (const Layout& layout : layouts) {
      regions.push_back({Part::operand, layout.operand + offset, layout.operand_bytes});
      check_operand(regions.back(), rules.local_bytes, rules.limits);
      for (const Region& word : {Region{Part::ready, layout.ready + offset, word_bytes},
                                 Region{Part::arrival, layout.arrival + offset, word_bytes},
                                 Region{Part::valid, layout.valid + offset, word_bytes}}) {
        check_word(word, rules.local_bytes);
        regions.push_back(word);
      }
      check_congruent(layout.valid + offset, layout.arrival + offset, rules.limits.write_alignment);
    }
  }
  check_disjoint(regions);
}

}  // namespace lockstep::group::detail
