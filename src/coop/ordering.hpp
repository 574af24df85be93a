// Which accesses of a launch are ordered before which: by barriers within a block, and anywhere by
// a fence and a later atomic on a word that another thread then reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

namespace lockstep::detail::executor {

/// A point in a thread's life, by how many of each it has passed.
struct Moment {
  int block = 0;
  int thread = 0;
  std::uint32_t block_barriers = 0;
  std::uint32_t lane_barriers = 0;
  std::uint32_t fences = 0;
};

bool in_one_subgroup(const Moment& a, const Moment& b);

/// Whether a barrier that both threads passed lies between them.
bool barrier_between(const Moment& earlier, const Moment& later);

class Channel;

/// For each channel, how many of its releases a thread has learnt of.
using Knowledge = std::map<const Channel*, std::size_t>;

void learn(Knowledge& own, const Knowledge& other);

/// What an atomic passes on: all that was ordered before some fences of its block.
struct Release {
  std::vector<Moment> fences;
  Knowledge known;
};

/// The releases that went through one word, in order. Knowledge refers to them and does not copy
/// them, so a counter that every block passes costs time linear in the blocks.
class Channel {
 public:
  void append(const std::shared_ptr<const Release>& release);
  std::size_t size() const { return releases_.size(); }

  /// Whether the access is ordered before one of the releases that are known.
  friend bool is_known(const Moment& access, const Knowledge& known);

 private:
  bool follows(const Moment& access, std::size_t count) const;

  std::vector<std::shared_ptr<const Release>> releases_;
  std::unordered_map<int, std::vector<std::size_t>> of_block_;
};

bool is_known(const Moment& access, const Knowledge& known);

}  // namespace lockstep::detail::executor
