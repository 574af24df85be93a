// Cuts a grid of cores into places, each of which runs one group at a time.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include <lockstep/group/config.hpp>
#include <lockstep/group/detail/rendezvous.hpp>

namespace lockstep::group::detail {

/// The cores of one group, and how they are tied together.
class Place {
 public:
  Place(const Grid& grid, const Config& config, std::vector<Coordinate> cores);

  const std::vector<Coordinate>& cores() const { return cores_; }
  Seat seat(int group, int rank) const { return {group, rank, bindings_of_[rank].data()}; }

  /// Throws DeviceError if a write fails.
  void reset_stages(Device& device, const Config& config) const;

 private:
  void bind_sharers(const Grid& grid, const Config& config, std::size_t operand, int rank);

  std::vector<Coordinate> cores_;  ///< By rank.
  std::deque<Binding> bindings_;
  std::vector<std::array<const Binding*, max_operands>> bindings_of_;
};

/// As many as fit and are needed. A feeder sits right of its rectangle, or else below it.
std::deque<Place> find_places(const Grid& grid, const Config& config);

/// From one of a seat's bindings.
inline Role role_of(const Binding* binding, Coordinate core, bool is_feeder) {
  if (binding == nullptr) return is_feeder ? Role::idle : Role::reads_alone;
  return binding->leader == core ? Role::leads : Role::receives;
}

}  // namespace lockstep::group::detail
