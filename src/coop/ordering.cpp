#include "coop/ordering.hpp"

#include <algorithm>
#include <iterator>

#include <lockstep/coop/queries.hpp>

namespace lockstep::detail::executor {

bool in_one_subgroup(const Moment& a, const Moment& b) {
  return a.block == b.block && a.thread / lane::width == b.thread / lane::width;
}

bool barrier_between(const Moment& earlier, const Moment& later) {
  return (earlier.block == later.block && earlier.block_barriers < later.block_barriers) ||
         (in_one_subgroup(earlier, later) && earlier.lane_barriers < later.lane_barriers);
}

void learn(Knowledge& own, const Knowledge& other) {
  for (const auto& [channel, count] : other) own[channel] = std::max(own[channel], count);
}

void Channel::append(const std::shared_ptr<const Release>& release) {
  std::vector<std::size_t>& positions = of_block_[release->fences.front().block];
  // A thread passes on its own, its sub-group's and its block's, again with each atomic.
  for (std::size_t back = 1; back <= std::min<std::size_t>(3, positions.size()); ++back) {
    if (releases_[positions[positions.size() - back]] == release) return;
  }
  positions.push_back(releases_.size());
  releases_.push_back(release);
}

bool Channel::follows(const Moment& access, std::size_t count) const {
  const auto found = of_block_.find(access.block);
  if (found == of_block_.end()) return false;
  const std::vector<std::size_t>& positions = found->second;
  const auto latest = std::make_reverse_iterator(std::ranges::lower_bound(positions, count));
  const auto follows_access = [&](const Moment& fence) {
    return barrier_between(access, fence) ||
           (access.thread == fence.thread && access.fences < fence.fences);
  };
  return std::any_of(latest, positions.rend(), [&](std::size_t position) {
    return std::ranges::any_of(releases_[position]->fences, follows_access);
  });
}

bool is_known(const Moment& access, const Knowledge& known) {
  const auto follows = [&](const auto& entry) {
    return entry.first->follows(access, entry.second);
  };
  // Each round follows what the releases of the round before had learnt in their turn.
  Knowledge searched;
  for (Knowledge round = known; !round.empty();) {
    if (std::ranges::any_of(round, follows)) return true;
    Knowledge next;
    for (const auto& [channel, count] : round) {
      for (std::size_t& at = searched[channel]; at < count; ++at) {
        learn(next, channel->releases_[at]->known);
      }
    }
    std::erase_if(next, [&](const auto& entry) { return entry.second <= searched[entry.first]; });
    round = std::move(next);
  }
  return false;
}

}  // namespace lockstep::detail::executor
