#include "mesh/reading.hpp"

#include <algorithm>
#include <new>

#include <fmt/core.h>

#include <lockstep/coop/float_mode.hpp>

#include "mesh/refuse.hpp"

namespace lockstep {

std::string bad_coordinate(double value) {
  return fmt::format("has a coordinate that is {} ({}); generate the mesh again",
                     std::isfinite(value) ? "too large" : "not finite",
                     std::isnan(value) ? "NaN" : fmt::format("{}", value));
}

std::string printable(std::string_view text) {
  std::string result(text.substr(0, text.find_last_not_of(std::string_view(" \0", 2)) + 1));
  for (char& letter : result) {
    if (letter < ' ' || letter > '~') letter = '?';
  }
  return result;
}

void make_layer(Mesh& mesh) {
  mesh.dimension = 2;
  for (auto& corners : mesh.corners) {
    for (int k = 0; k < 4; ++k) {
      corners[k][2] = 0;
      corners[k + 4] = {corners[k][0], corners[k][1], 1};
    }
  }
  for (auto& ids : mesh.vertices) {
    for (int k = 0; k < 4; ++k) {
      ids[k] *= 2;
      ids[k + 4] = ids[k] + 1;
    }
  }
  mesh.periodic_pairs.reserve(mesh.corners.size());
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    mesh.periodic_pairs.push_back({{element, 4}, {element, 5}, 0});
  }
  mesh.notes.emplace_back("the mesh is 2-D, and is taken as one periodic layer from z = 0 to 1");
}

void note_inner_labels(Mesh& mesh, const std::vector<ElementFace>& faces) {
  if (faces.empty()) return;
  const ElementFace first = std::ranges::min(faces);
  const auto label = std::ranges::find_if(
      mesh.labels, [&](const Label& one) { return std::ranges::count(one.faces, first) > 0; });
  mesh.notes.push_back(
      fmt::format("found labels on {}, first '{}' on {}, at {}; only a Dirichlet condition that "
                  "names the label holds there, and 'all' does not",
                  counted(std::ssize(faces), "inner face"), label->name, describe(mesh, first),
                  describe_centre(mesh, first)));
}

Mesh make_mesh(const std::string& name, const std::function<Mesh()>& make) {
  const StrictFloatMode mode;
  try {
    return make();
  } catch (const std::bad_alloc&) {
    throw InputError(name + ": there is not enough memory for this mesh; use fewer elements");
  }
}

}  // namespace lockstep
