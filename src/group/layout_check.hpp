#pragma once

#include <cstdint>
#include <span>

#include <lockstep/group/binding.hpp>

namespace lockstep::group::detail {

struct LayoutRules {
  std::uint64_t local_bytes = 0;
  int word_bytes = 4;  ///< Also their alignment.
  int stages = 1;
  std::uint32_t stage_bytes = 0;
};

/// Refuses unless every part of every stage of every layout has a proper place of its own.
void check_layouts(std::span<const Layout> layouts, const LayoutRules& rules);

}  // namespace lockstep::group::detail
