#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace lockstep {

/// Numbers a file's ids from 0 in order of appearance. Ids up to `dense_limit`, which is all of
/// them in ordinary files, need no hashing.
class IdTable {
 public:
  static constexpr std::int32_t absent = -1;

  explicit IdTable(std::int64_t dense_limit = 0) : dense_limit_(dense_limit) {
    dense_.reserve(dense_limit + 1);
  }

  std::int32_t find(std::int64_t id) const {
    if (id >= 0 && id < std::ssize(dense_)) return dense_[id];
    const auto found = sparse_.find(id);
    return found == sparse_.end() ? absent : found->second;
  }

  std::int32_t insert(std::int64_t id) {
    const bool is_dense = id >= 0 && id <= dense_limit_;
    if (is_dense && id >= std::ssize(dense_)) dense_.resize(id + 1, absent);
    std::int32_t& index = is_dense ? dense_[id] : sparse_.try_emplace(id, absent).first->second;
    if (index == absent) index = count_++;
    return index;
  }

 private:
  std::int64_t dense_limit_;
  std::vector<std::int32_t> dense_;
  std::unordered_map<std::int64_t, std::int32_t> sparse_;
  std::int32_t count_ = 0;
};

}  // namespace lockstep
