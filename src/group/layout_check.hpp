#pragma once

#include <cstdint>
#include <span>

#include <lockstep/group/binding.hpp>

namespace lockstep::group::detail {

struct LayoutRules {
  std::uint64_t local_bytes = 0;
  Limits limits = {};
  int stages = 1;
  std::uint32_t stage_bytes = 0;
};

/// Throws InputError for a limit that is out of its range.
void check_limits(const Limits& limits);

/// Refuses with IncongruentTransfer.
void check_congruent(std::uint64_t from, std::uint64_t to, std::uint32_t alignment);

/// Refuses unless every part of every stage of every layout has a proper place of its own.
void check_layouts(std::span<const Layout> layouts, const LayoutRules& rules);

}  // namespace lockstep::group::detail
