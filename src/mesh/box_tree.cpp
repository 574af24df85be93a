#include "mesh/box_tree.hpp"

#include "mesh/points.hpp"

namespace lockstep {
namespace {

constexpr std::size_t leaf_size = 8;

bool meet(const BoundingBox& a, const BoundingBox& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!(b.high[axis] >= a.low[axis] && b.low[axis] <= a.high[axis])) return false;
  }
  return true;
}

}  // namespace

bool holds(const BoundingBox& box, const Point& point) { return meet(box, {point, point}); }

BoundingBox enclose(const BoundingBox& a, const BoundingBox& b) {
  BoundingBox box;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::min(a.low[axis], b.low[axis]);
    box.high[axis] = std::max(a.high[axis], b.high[axis]);
  }
  return box;
}

BoundingBox enclose(std::span<const BoundingBox> boxes) {
  BoundingBox all{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
  for (const BoundingBox& box : boxes) all = enclose(all, box);
  return all;
}

BoundingBox box_around(std::span<const Point> points, double margin) {
  BoundingBox box{points[0], points[0]};
  for (const Point& point : points) box = enclose(box, {point, point});
  const Point widening{margin, margin, margin};
  return {minus(box.low, widening), plus(box.high, widening)};
}

BoxTree::BoxTree(std::span<const BoundingBox> boxes) {
  entries_.reserve(boxes.size());
  for (std::int32_t index = 0; index < std::ssize(boxes); ++index) {
    const BoundingBox& box = boxes[index];
    if (is_finite(box.low) && is_finite(box.high)) entries_.push_back({box, index});
  }
  if (!entries_.empty()) build(0, entries_);
}

void BoxTree::for_each_around(const BoundingBox& box,
                              const std::function<void(std::int32_t)>& visit) const {
  if (!entries_.empty()) search(0, entries_, box, visit);
}

void BoxTree::build(std::size_t node, std::span<Entry> entries) {
  BoundingBox all = entries[0].box;
  BoundingBox starts{all.low, all.low};
  for (const Entry& entry : entries) {
    all = enclose(all, entry.box);
    starts = enclose(starts, {entry.box.low, entry.box.low});
  }
  if (node >= nodes_.size()) nodes_.resize(node + 1);
  nodes_[node] = all;
  if (entries.size() <= leaf_size) return;

  const Point spread = minus(starts.high, starts.low);
  const auto axis = std::max_element(spread.begin(), spread.end()) - spread.begin();
  const std::size_t half = entries.size() / 2;
  std::nth_element(
      entries.begin(), entries.begin() + half, entries.end(),
      [&](const Entry& a, const Entry& b) { return a.box.low[axis] < b.box.low[axis]; });
  build(2 * node + 1, entries.first(half));
  build(2 * node + 2, entries.subspan(half));
}

void BoxTree::search(std::size_t node, std::span<const Entry> entries, const BoundingBox& box,
                     const std::function<void(std::int32_t)>& visit) const {
  if (!meet(nodes_[node], box)) return;
  if (entries.size() > leaf_size) {
    search(2 * node + 1, entries.first(entries.size() / 2), box, visit);
    search(2 * node + 2, entries.subspan(entries.size() / 2), box, visit);
    return;
  }
  for (const Entry& entry : entries) {
    if (meet(entry.box, box)) visit(entry.index);
  }
}

}  // namespace lockstep
