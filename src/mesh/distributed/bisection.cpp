// All groups of ranks are halved at once. A group is known by its first rank, which is also what
// its elements have for a rank so far.
#include "mesh/distributed/bisection.hpp"

#include <algorithm>
#include <array>

#include "comm/collectives.hpp"
#include "mesh/box_tree.hpp"
#include "mesh/share.hpp"

namespace lockstep::internal {
namespace {

constexpr int grid_bits = 31;
constexpr std::int64_t grid_end = (std::int64_t{1} << grid_bits) - 1;

/// In whole numbers, which the ranks can add and compare without rounding.
struct GridBox {
  std::array<std::int64_t, 3> centre;
  std::array<std::int64_t, 3> size;
};

std::vector<GridBox> on_grid(const Communicator& ranks, std::span<const BoundingBox> boxes) {
  const BoundingBox all = enclose(all_gather(ranks, std::vector{enclose(boxes)}));
  std::vector<GridBox> gridded(boxes.size());
  for (int axis = 0; axis < 3; ++axis) {
    const double extent = all.high[axis] - all.low[axis];
    const auto steps = [&](double length) {
      return extent > 0 ? static_cast<std::int64_t>(length / extent * grid_end) : 0;
    };
    for (std::size_t element = 0; element < boxes.size(); ++element) {
      const double low = boxes[element].low[axis];
      const double size = boxes[element].high[axis] - low;
      gridded[element].centre[axis] = steps(low + size / 2 - all.low[axis]);
      gridded[element].size[axis] = steps(size);
    }
  }
  return gridded;
}

class Bisection {
 public:
  Bisection(const Communicator& ranks, std::span<const BoundingBox> boxes, std::int64_t total)
      : ranks_(ranks), total_(total), boxes_(on_grid(ranks, boxes)), groups_(boxes.size()) {
    sizes_[0] = ranks.size();
    while (std::ranges::max(sizes_) > 1) halve();
  }

  std::vector<int> take_ranks() { return std::move(groups_); }

 private:
  std::int64_t start_of(int rank) const { return start_of_run(total_, rank, ranks_.size()); }
  std::int64_t elements_of(int first, int count) const {
    return start_of(first + count) - start_of(first);
  }

  void halve() {
    const std::vector<std::int64_t> keys = keys_along_longest_axes();
    const std::vector<std::int64_t> medians = medians_of(keys);
    for (std::size_t element = 0; element < keys.size(); ++element) {
      int& group = groups_[element];
      if (keys[element] >= medians[group]) group += sizes_[group] / 2;
    }
    for (int group = ranks_.size() - 1; group >= 0; --group) {
      const int size = sizes_[group];
      sizes_[group] = size / 2;
      sizes_[group + size / 2] += size - size / 2;
    }
  }

  /// Lengths count in elements. A plane of them ties despite rounding, and is cut by their numbers.
  std::vector<std::int64_t> keys_along_longest_axes() const {
    std::vector<std::int64_t> highs(3 * sizes_.size());
    std::vector<std::int64_t> lows(highs.size(), grid_end);
    std::vector<std::int64_t> lengths(highs.size());
    for (std::size_t element = 0; element < boxes_.size(); ++element) {
      for (int axis = 0; axis < 3; ++axis) {
        const int at = 3 * groups_[element] + axis;
        highs[at] = std::max(highs[at], boxes_[element].centre[axis]);
        lows[at] = std::min(lows[at], boxes_[element].centre[axis]);
        lengths[at] += boxes_[element].size[axis];
      }
    }
    all_reduce(ranks_, highs, Reduction::max);
    all_reduce(ranks_, lows, Reduction::min);
    all_reduce(ranks_, lengths, Reduction::sum);

    const auto crossed = [&](int at) {
      return static_cast<double>(highs[at] - lows[at]) / static_cast<double>(lengths[at] + 1);
    };
    const std::int64_t first_number = start_of(ranks_.rank());
    std::vector<std::int64_t> keys(boxes_.size());
    for (std::int64_t element = 0; element < std::ssize(keys); ++element) {
      const int group = groups_[element];
      const int at =
          std::ranges::max(std::array{3 * group, 3 * group + 1, 3 * group + 2}, {}, crossed);
      const std::int64_t blur = lengths[at] / elements_of(group, sizes_[group]) / 8 + 1;
      const std::int64_t along = (boxes_[element].centre[at % 3] - lows[at] + blur / 2) / blur;
      keys[element] = along << grid_bits | (first_number + element);
    }
    return keys;
  }

  /// For each group the lowest key of its upper half, found digit by digit.
  std::vector<std::int64_t> medians_of(const std::vector<std::int64_t>& keys) const {
    constexpr int digit_bits = 4;
    constexpr int base = 1 << digit_bits;
    std::vector<std::int64_t> medians(sizes_.size());
    std::vector<std::int64_t> below(sizes_.size());
    for (int shift = 60; shift >= 0; shift -= digit_bits) {
      std::vector<std::int64_t> counts(base * sizes_.size());
      for (std::size_t element = 0; element < keys.size(); ++element) {
        const int group = groups_[element];
        const std::int64_t digit = (keys[element] - medians[group]) >> shift;
        if (digit >= 0 && digit < base) ++counts[base * group + digit];
      }
      all_reduce(ranks_, counts, Reduction::sum);
      for (int group = 0; group < ranks_.size(); ++group) {
        const std::int64_t wanted = elements_of(group, sizes_[group] / 2);
        const std::int64_t last = shift == 60 ? 3 : base - 1;
        std::int64_t digit = 0;
        while (digit < last && below[group] + counts[base * group + digit] <= wanted) {
          below[group] += counts[base * group + digit++];
        }
        medians[group] += digit << shift;
      }
    }
    return medians;
  }

  const Communicator& ranks_;
  std::int64_t total_;
  std::vector<GridBox> boxes_;
  std::vector<int> groups_;
  std::vector<int> sizes_ = std::vector<int>(ranks_.size());  ///< 0 where no group starts.
};

}  // namespace

std::vector<int> bisect(const Communicator& ranks, std::span<const BoundingBox> boxes,
                        std::int64_t total) {
  return Bisection(ranks, boxes, total).take_ranks();
}

}  // namespace lockstep::internal
