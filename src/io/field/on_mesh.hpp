// A field file's records as the elements of a mesh have them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <lockstep/field_file.hpp>

namespace lockstep::field {

/// Turns an element's values, `n` a line, from the file's direction of r to the mesh's, or back.
inline void mirror_if_repaired(const Mesh& mesh, std::int64_t element, std::size_t n,
                               std::span<double> values) {
  if (!std::ranges::binary_search(mesh.mirrored_elements, element)) return;
  for (std::size_t line = 0; line < values.size(); line += n) {
    std::ranges::reverse(values.subspan(line, n));
  }
}

/// Throws InputError unless the file's count and dimension suit the mesh of which `part` is some.
void check_counts(const FieldFile& file, const Mesh& part, std::int64_t total_elements);

/// A field at the file's points of each element of `part`. `elements` are those in the file.
std::vector<double> read_for(const FieldFile& file, std::string_view field, const Mesh& part,
                             std::span<const std::int64_t> elements);

/// How far a point of the file may be from where it should be, in an element with these corners.
class Tolerance {
 public:
  /// `of_size` is a fraction of the whole element, and `of_edge` of each edge in its own direction.
  Tolerance(const FieldFile& file, const std::array<Point, 8>& corners, double of_size,
            double of_edge);

  bool is_rounding(double gap) const { return gap <= file_rounding_; }
  /// `edges` span the element along r, s and t, at the point.
  bool allows(const Point& offset, const std::array<Point, 3>& edges) const;

 private:
  double of_edge_;
  double reach_ = 0;
  double file_rounding_ = 0;
  double mesh_rounding_ = 0;
};

/// Throws an InputError that points to --geometry, unless the file's coordinates are the mesh's.
void check_coordinates(const FieldFile& file, const Mesh& part,
                       std::span<const std::int64_t> elements);

}  // namespace lockstep::field
