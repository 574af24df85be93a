#include "mesh/refuse.hpp"

#include <algorithm>

#include "mesh/faces.hpp"

namespace lockstep {

std::string element_name(const Mesh& mesh, std::int64_t element) {
  const std::int64_t number = shown_number(mesh, element);
  if (element >= std::ssize(mesh.element_tags)) return fmt::format("element {}", number);
  return fmt::format("element {} (tag {})", number, mesh.element_tags[element]);
}

void check_fits_one_process(const Mesh& mesh, std::int64_t elements) {
  if (elements <= max_element_count) return;
  refuse(mesh, "{} elements are too many for one process, whose limit is {}; use more ranks",
         elements, max_element_count);
}

std::string describe(const Mesh& mesh, ElementFace face) {
  return fmt::format("the {}{} face of {}", "rst"[face.face / 2],
                     "-+"[unmirrored(mesh, face).face % 2], element_name(mesh, face.element));
}

std::string describe(const Point& point) {
  return fmt::format("({:.9g}, {:.9g}, {:.9g})", point[0], point[1], point[2]);
}

std::string describe_centre(const Mesh& mesh, ElementFace face) {
  return describe(centre_of(face_corners(mesh, face)));
}

std::string counted(std::int64_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", count, singular)
                        : fmt::format("{} {}", count, plural);
}

}  // namespace lockstep
