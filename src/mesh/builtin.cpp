#include "mesh/builtin.hpp"

#include <algorithm>
#include <charconv>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/mesh/load.hpp>

#include "mesh/id_table.hpp"
#include "mesh/reading.hpp"
#include "mesh/refuse.hpp"
#include "mesh/sides.hpp"

namespace lockstep {
namespace {

using Counts = std::array<int, 3>;

/// Takes `prefix` and then a number off the front of `text`; false if they are not there.
template <class Number>
bool take(std::string_view& text, std::string_view prefix, Number& number) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(result.ptr - text.data());
  return result.ec == std::errc{};
}

void add_element(Mesh& mesh, const Counts& counts, const Counts& cell, IdTable& ids_in_share) {
  const auto element = static_cast<std::int32_t>(mesh.element_count());
  auto& corners = mesh.corners.emplace_back();
  auto& vertices = mesh.vertices.emplace_back();
  for (int corner = 0; corner < 8; ++corner) {
    std::int64_t id = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const int index = cell[axis] + (corner >> axis & 1);
      corners[corner][axis] = static_cast<double>(index) / counts[axis];
      id = id * (counts[axis] + 1LL) + index;
    }
    vertices[corner] = mesh.share ? ids_in_share.insert(id) : static_cast<std::int32_t>(id);
  }
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const int outermost = face % 2 == 0 ? 0 : counts[axis] - 1;
    if (cell[axis] == outermost) mesh.labels[face].faces.push_back({element, face});
  }
}

/// Fills a mesh that has its name, and perhaps a share.
Mesh unit_cube(Mesh mesh, const Counts& counts, std::int64_t elements) {
  check_fits_one_process(mesh, elements);
  for (const char* side : side_names) {
    mesh.labels.push_back({std::to_string(mesh.labels.size() + 1), {side}, {}});
  }
  mesh.corners.reserve(elements);
  mesh.vertices.reserve(elements);
  IdTable ids_in_share;
  for (std::int64_t element = 0; element < elements; ++element) {
    const auto number = static_cast<int>(number_in_whole(mesh, element));
    const int row = number / counts[0];
    add_element(mesh, counts, {number % counts[0], row % counts[1], row / counts[1]}, ids_in_share);
  }
  return mesh;
}

/// Squeezes the upper half of [0, 1] by the factor `epsilon`.
double squeeze_high(double t, double epsilon) {
  return t <= 0.5 ? (2 - epsilon) * t : 1 - epsilon * (1 - t);
}

/// How far, from 0 to 1, the layer at `x` has gone from squeezing low to squeezing high.
double kershaw_blend(double x) {
  constexpr std::array<double, 7> at_sixths{0, 0, 1, 0.5, 0, 1, 1};
  const int slab = std::min(static_cast<int>(6 * x), 5);
  return at_sixths[slab] + (6 * x - slab) * (at_sixths[slab + 1] - at_sixths[slab]);
}

void shear(Mesh& mesh, double epsilon) {
  for (auto& corners : mesh.corners) {
    for (Point& point : corners) {
      const double blend = kershaw_blend(point[0]);
      for (const int axis : {1, 2}) {
        const double low = 1 - squeeze_high(1 - point[axis], epsilon);
        point[axis] = low + blend * (squeeze_high(point[axis], epsilon) - low);
      }
      for (double& coordinate : point) coordinate -= 0.5;
    }
  }
}

}  // namespace

BuiltinMesh::BuiltinMesh(const Counts& counts)
    : name_(fmt::format("box:{}x{}x{}", counts[0], counts[1], counts[2])), counts_(counts) {
  check_size();
}

BuiltinMesh::BuiltinMesh(int n, double epsilon)
    : name_(fmt::format("kershaw:{}:{}", n, epsilon)), counts_{n, n, n}, epsilon_(epsilon) {
  if (!(epsilon > 0 && epsilon <= 1))
    throw InputError(name_ + ": EPS must be above 0 and at most 1");
  check_size();
}

BuiltinMesh BuiltinMesh::named(const std::string& name) {
  std::string_view rest = name;
  Counts counts{};
  if (name.starts_with("box:")) {
    if (take(rest, "box:", counts[0]) && take(rest, "x", counts[1]) && take(rest, "x", counts[2]) &&
        rest.empty()) {
      return BuiltinMesh(counts);
    }
    throw InputError(fmt::format("{}: a box is written box:NXxNYxNZ, as in box:8x8x4", name));
  }
  double epsilon = 0;
  if (take(rest, "kershaw:", counts[0]) && take(rest, ":", epsilon) && rest.empty())
    return {counts[0], epsilon};
  throw InputError(
      fmt::format("{}: a Kershaw mesh is written kershaw:N:EPS, as in kershaw:12:0.3", name));
}

void BuiltinMesh::check_size() const {
  if (std::ranges::min(counts_) < 1)
    throw InputError(name_ + ": each direction needs at least one element");
  const double elements = static_cast<double>(counts_[0]) * counts_[1] * counts_[2];
  if (elements <= max_total_element_count) return;
  throw InputError(fmt::format("{}: {:.0f} elements are too many; the limit is {}", name_, elements,
                               max_total_element_count));
}

Mesh BuiltinMesh::make(const std::shared_ptr<const MeshShare>& share) const {
  return make_mesh(name_, [&] {
    Mesh mesh;
    mesh.name = name_;
    mesh.share = share;
    mesh =
        unit_cube(std::move(mesh), counts_, share ? std::ssize(share->numbers) : element_count());
    if (epsilon_) shear(mesh, *epsilon_);
    return mesh;
  });
}

Mesh box_mesh(int nx, int ny, int nz) { return BuiltinMesh({nx, ny, nz}).make(); }

Mesh kershaw_mesh(int n, double epsilon) {
  const StrictFloatMode mode;
  return BuiltinMesh(n, epsilon).make();
}

}  // namespace lockstep
