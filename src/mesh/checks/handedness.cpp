#include "mesh/checks/handedness.hpp"

#include <iterator>
#include <utility>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/mesh/geometry.hpp>
#include <lockstep/mesh/matching.hpp>

#include "mesh/faces.hpp"
#include "mesh/geometry/sampler.hpp"
#include "mesh/incidence.hpp"
#include "mesh/refuse.hpp"

namespace lockstep {
namespace {

double corner_jacobian(const Corners& corners, int corner) {
  const auto tangent = [&](int bit) {
    return minus(corners[corner | bit], corners[corner & ~bit]);
  };
  return inner(tangent(1), cross(tangent(2), tangent(4)));
}

double central_jacobian(const Mesh& mesh, std::int64_t element) {
  Sampler sampler({-0.1, 0, 0.1});
  const std::span<const Point> points = sampler.sample(mesh, element);
  const auto tangent = [&](int step) {
    return minus(points[interior_part + step], points[interior_part - step]);
  };
  return inner(tangent(1), cross(tangent(3), tangent(9)));
}

bool is_left_handed(const Mesh& mesh, std::int64_t element) {
  const Corners& corners = mesh.corners[element];
  std::array<double, 8> jacobians{};
  for (int corner = 0; corner < 8; ++corner) jacobians[corner] = corner_jacobian(corners, corner);
  const auto [low, high] = std::minmax_element(jacobians.begin(), jacobians.end());
  if (*low > 0 || *high < 0) return *high < 0;
  // Curves can make up for the corners. A Space checks that at its own points.
  if (classify(mesh, element) == Shape::curved) return central_jacobian(mesh, element) < 0;
  const auto odd_one = *low + *high < 0 ? high : low;
  refuse(mesh,
         "{}: the Jacobian is zero or changes sign at {}: the element is tangled or collapsed; "
         "check the order of its corners, or smooth or remesh there",
         element_name(mesh, element), describe(corners[odd_one - jacobians.begin()]));
}

/// An element that was pushed through its neighbour looks left-handed too, but overlaps it.
void refuse_folds(const Mesh& mesh, const std::vector<bool>& is_left, std::string_view advice) {
  // In a right-handed element, (u, v) turns outwards on the faces r+, s- and t+.
  const auto turns_outwards = [&](ElementFace face) {
    return (face.face == 1 || face.face == 2 || face.face == 5) != is_left[face.element];
  };
  const Incidence incidence(mesh);
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    const Incidence::Star star = incidence.star(element);
    for (ElementFace face{element, 0}; face.face < 6; ++face.face) {
      const PartLink first = star.first_face(face.face);
      if (is_left[element] == is_left[first.element]) continue;
      const ElementFace other{first.element, face_of_part(first.part)};
      if ((turns_outwards(face) == turns_outwards(other)) == reflects(first.orientation)) continue;
      refuse(mesh, "{} and {} overlap at {}: {}", element_name(mesh, other.element),
             element_name(mesh, element), describe_centre(mesh, face), advice);
    }
  }
}

void mirror_geometry(Mesh& mesh, const std::vector<bool>& is_left) {
  for (std::int64_t element = 0; element < mesh.element_count(); ++element) {
    for (int corner = 0; corner < 8 && is_left[element]; corner += 2) {
      std::swap(mesh.corners[element][corner], mesh.corners[element][corner + 1]);
      std::swap(mesh.vertices[element][corner], mesh.vertices[element][corner + 1]);
    }
  }
  for (CurvedEdge& edge : mesh.curved_edges) {
    if (!is_left[edge.element]) continue;
    edge.from ^= 1;
    edge.to ^= 1;
  }
  for (SphereFace& sphere : mesh.sphere_faces) {
    if (is_left[sphere.element] && sphere.face < 2) sphere.face ^= 1;
  }
  for (NodalGeometry& geometry : mesh.nodal) {
    const std::size_t n = geometry.nodes.size();
    for (std::size_t start = 0; start < geometry.points.size(); start += n) {
      if (!is_left[geometry.elements[start / (n * n * n)]]) continue;
      std::ranges::reverse(std::span(geometry.points).subspan(start, n));
    }
  }
}

/// The two r faces change places; on the others, u is r and is reversed.
void mirror_faces(Mesh& mesh, const std::vector<bool>& is_left) {
  const auto mirror = [&](ElementFace& face) {
    if (is_left[face.element] && face.face < 2) face.face ^= 1;
  };
  const auto reverses_u = [&](ElementFace face) { return is_left[face.element] && face.face >= 2; };
  for (Label& label : mesh.labels) std::for_each(label.faces.begin(), label.faces.end(), mirror);
  for (PeriodicPair& pair : mesh.periodic_pairs) {
    if (reverses_u(pair.face)) pair.orientation ^= 1;
    if (reverses_u(pair.partner)) pair.orientation ^= (pair.orientation & 4) != 0 ? 2 : 1;
    mirror(pair.face);
    mirror(pair.partner);
  }
}

}  // namespace

void repair_left_handed(Mesh& mesh) {
  const StrictFloatMode mode;
  if (mesh.vertices.size() != mesh.corners.size()) match_vertices(mesh);
  std::vector<bool> is_left(mesh.element_count());
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    is_left[element] = is_left_handed(mesh, element);
  }
  repair_left_handed_elements(mesh, is_left,
                              "the mesh is tangled, and the Jacobian of one of them is negative; "
                              "smooth or remesh there");
}

void repair_left_handed_elements(Mesh& mesh, const std::vector<bool>& is_left,
                                 std::string_view about_folds) {
  std::vector<std::int32_t> left;
  for (std::int32_t element = 0; element < mesh.element_count(); ++element) {
    if (is_left[element]) left.push_back(element);
  }
  const Tally all = tally(mesh, left);
  if (all.count == 0) return;
  if (all.count < total_element_count(mesh)) refuse_folds(mesh, is_left, about_folds);

  mirror_geometry(mesh, is_left);
  mirror_faces(mesh, is_left);
  mesh.notes.push_back(fmt::format(
      "repaired {} of {} by reversing r, starting with {}; labels stay",
      counted(all.count, "left-handed element"), total_element_count(mesh), all.first_name));
  const std::vector<std::int32_t> before = std::exchange(mesh.mirrored_elements, {});
  std::set_symmetric_difference(before.begin(), before.end(), left.begin(), left.end(),
                                std::back_inserter(mesh.mirrored_elements));
}

}  // namespace lockstep
