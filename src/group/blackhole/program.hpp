// One launch's kernel on Blackhole's cores: loading, starting and stopping it, and what it reports.
#pragma once

#include <cstddef>
#include <vector>

#include <lockstep/group/detail/blackhole_launch.hpp>
#include <lockstep/group/tensix/job.hpp>

#include "group/places.hpp"

namespace lockstep::group::detail {

class Program {
 public:
  /// Throws InputError if the arguments do not fit a core.
  Program(Blackhole& chip, const Config& config, Bytes image,
          const std::vector<std::vector<std::byte>>& kernel_and_arguments);

  /// Stops the places' cores, and gives each the image and the arguments.
  void load(const std::deque<Place>& places);

  void start(const Place& place, int group);
  void stop(const Place& place);

  /// Throws for a core that has failed.
  tensix::Report report_of(Coordinate core);

 private:
  std::uint32_t node_of(Coordinate core) const;
  tensix::Duty duty_of(const Place& place, int rank, int operand) const;
  std::string string_at(std::uint32_t address) const;

  Blackhole& chip_;
  Bytes image_;
  std::vector<std::byte> arguments_;
  tensix::Job job_{};  ///< What is the same for all members.
};

}  // namespace lockstep::group::detail
