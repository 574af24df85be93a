#include "group/layout_check.hpp"

#include <algorithm>
#include <vector>

#include <lockstep/group/refusals.hpp>

namespace lockstep::group::detail {
namespace {

// Addresses have 32 bits and regions 64, so no sum here overflows.

void check_operand(const Region& operand, std::uint64_t local_bytes) {
  constexpr int alignment = 16;
  if (operand.bytes == 0) throw Refused(EmptyOperand{operand.address});
  if ((operand.address | operand.bytes) % alignment != 0) {
    throw Refused(MisalignedOperand{operand.address, operand.bytes, alignment});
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

void check_layouts(std::span<const Layout> layouts, const LayoutRules& rules) {
  const std::uint64_t word_bytes = rules.word_bytes;
  std::vector<Region> regions;
  for (int stage = 0; stage < rules.stages; ++stage) {
    const std::uint64_t offset = std::uint64_t{rules.stage_bytes} * stage;
    for (const Layout& layout : layouts) {
      regions.push_back({Part::operand, layout.operand + offset, layout.operand_bytes});
      check_operand(regions.back(), rules.local_bytes);
      for (const Region& word : {Region{Part::ready, layout.ready + offset, word_bytes},
                                 Region{Part::arrival, layout.arrival + offset, word_bytes},
                                 Region{Part::valid, layout.valid + offset, word_bytes}}) {
        check_word(word, rules.local_bytes);
        regions.push_back(word);
      }
    }
  }
  check_disjoint(regions);
}

}  // namespace lockstep::group::detail
