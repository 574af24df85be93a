#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <lockstep/mesh/survey.hpp>

namespace lockstep {

/// The smallest box round some points, widened by `margin` on every side.
BoundingBox box_around(std::span<const Point> points, double margin = 0);
BoundingBox enclose(const BoundingBox& a, const BoundingBox& b);
/// Round no boxes, it is not finite and adds nothing to another.
BoundingBox enclose(std::span<const BoundingBox> boxes);
bool holds(const BoundingBox& box, const Point& point);

/// Finds the boxes that hold a point or meet another box, however much they differ in size.
class BoxTree {
 public:
  /// Boxes that are not finite are never found.
  explicit BoxTree(std::span<const BoundingBox> boxes);

  /// The order of the calls is unspecified.
  void for_each_around(const BoundingBox& box,
                       const std::function<void(std::int32_t)>& visit) const;
  void for_each_around(const Point& point, const std::function<void(std::int32_t)>& visit) const {
    for_each_around(BoundingBox{point, point}, visit);
  }

 private:
  struct Entry {
    BoundingBox box;
    std::int32_t index;
  };

  // Node k covers a range of entries, and its halves are nodes 2 k + 1 and 2 k + 2.
  void build(std::size_t node, std::span<Entry> entries);
  void search(std::size_t node, std::span<const Entry> entries, const BoundingBox& box,
              const std::function<void(std::int32_t)>& visit) const;

  std::vector<Entry> entries_;
  std::vector<BoundingBox> nodes_;
};

}  // namespace lockstep
