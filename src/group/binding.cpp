#include <lockstep/group/binding.hpp>

#include <algorithm>
#include <utility>

#include <lockstep/group/refusals.hpp>

#include "group/layout_check.hpp"

namespace lockstep::group {
namespace {

std::vector<Coordinate> in_index_order(const Grid& grid, std::span<const Coordinate> cores) {
  for (const Coordinate core : cores) grid.index_of(core);  // Refuses the first that is off it.
  std::vector<Coordinate> sorted(cores.begin(), cores.end());
  std::ranges::sort(sorted, {}, [&](Coordinate core) { return grid.index_of(core); });
  const auto repeated = std::ranges::adjacent_find(sorted);
  if (repeated != sorted.end()) throw Refused(RepeatedCore{*repeated});
  return sorted;
}

Box filled_box(const std::vector<Coordinate>& sorted) {
  const auto [left, right] = std::ranges::minmax(sorted, {}, &Coordinate::x);
  const Box box{{left.x, sorted.front().y}, {right.x, sorted.back().y}};
  auto next = sorted.begin();
  for (int y = box.first.y; y <= box.last.y; ++y) {
    for (int x = box.first.x; x <= box.last.x; ++x, ++next) {
      if (next == sorted.end() || *next != Coordinate{x, y}) {
        throw Refused(BoxNotFilled{box, {x, y}});
      }
    }
  }
  return box;
}

}  // namespace

Binding bind(const Grid& grid, std::span<const Coordinate> receivers, Coordinate leader,
             const Layout& layout) {
  if (receivers.empty()) throw Refused(NoReceivers{});
  if (!grid.contains(leader)) throw Refused(OffGrid{leader, grid.width(), grid.height()});
  std::vector<Coordinate> members = in_index_order(grid, receivers);
  const Box box = filled_box(members);
  if (!box.contains(leader)) members.push_back(leader);
  const int destinations = static_cast<int>(members.size()) - 1;
  if (destinations == 0) throw Refused(NoDestinations{leader});
  detail::check_layouts({&layout, 1}, {grid.hardware().local_bytes, grid.hardware().limits});
  return {box, leader, destinations, std::move(members), layout};
}

std::optional<AccessFailure> reset(Device& device, const Binding& binding) {
  const std::pair<std::uint32_t, std::uint32_t> words[] = {{binding.layout.ready, 0},
                                                           {binding.layout.arrival, invalid_word},
                                                           {binding.layout.valid, valid_word}};
  for (const Coordinate core : binding.members) {
    for (const auto& [address, value] : words) {
      if (const auto error = device.write(core, address, std::as_bytes(std::span(&value, 1)))) {
        return AccessFailure{core, address, error};
      }
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::group
