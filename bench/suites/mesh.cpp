// Reading and numbering a million elements on one core, beside a tenth as many.
#include <malloc.h>

#include <algorithm>
#include <random>
#include <string>

#include <fmt/format.h>

#include <lockstep/error.hpp>
#include <lockstep/space.hpp>

#include "suites.hpp"
#include "support/mesh_file.hpp"
#include "support/timing.hpp"

namespace lockstep::bench {
namespace {

using Encoder = std::string (*)(const Mesh&);

std::string as_nmsh(const Mesh& mesh) { return encode_nmsh(mesh).bytes; }

std::string as_msh(const Mesh& mesh) {
  std::vector<Point> points;
  std::string cells;
  for (std::int64_t element = 0; element < mesh.element_count(); ++element) {
    cells += fmt::format("{} 5 2 1 1", element + 1);
    for (const int corner : corners_in_file_order) {
      const std::size_t vertex = mesh.vertices[element][corner];
      points.resize(std::max(points.size(), vertex + 1));
      points[vertex] = mesh.corners[element][corner];
      cells += fmt::format(" {}", vertex + 1);
    }
    cells += '\n';
  }
  std::string text =
      fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}\n", points.size());
  for (std::size_t tag = 0; const Point& at : points) {
    text += fmt::format("{} {} {} {}\n", ++tag, at[0], at[1], at[2]);
  }
  return fmt::format("{}$EndNodes\n$Elements\n{}\n{}$EndElements\n", text, mesh.element_count(),
                     cells);
}

Mesh shuffled(const Mesh& mesh) {
  Mesh result = mesh;
  result.labels.clear();
  std::mt19937 random(1);
  for (std::size_t element = 1; element < mesh.corners.size(); ++element) {
    const std::size_t other = random() % (element + 1);
    std::swap(result.corners[element], result.corners[other]);
    std::swap(result.vertices[element], result.vertices[other]);
  }
  return result;
}

double seconds_to_number(const Mesh& mesh, Encoder encode, bool shuffle) {
  const TemporaryFile file(encode == nullptr ? "" : encode(shuffle ? shuffled(mesh) : mesh));
  const std::string name = encode == nullptr ? mesh.name : file.path();
  const auto work = [&] {
    const std::int64_t elements = Space(load_mesh(name), 1, 1).element_count();
    if (elements != mesh.element_count()) throw Error(name + " was misread");
    // A program starts without mapped memory. The C library would keep it for the small mesh alone.
    malloc_trim(0);
  };
  return median_seconds(work, 5);
}

Benchmark scaling(const std::string& name, Encoder encode, bool shuffle = false) {
  const auto run = [=] {
    const double small = seconds_to_number(box_mesh(40, 50, 50), encode, shuffle);
    const double large = seconds_to_number(box_mesh(100, 100, 100), encode, shuffle);
    return cost(large, "s", "12 times the time for 100,000 elements", 12 * small);
  };
  return {"mesh." + name, false, run};
}

}  // namespace

std::vector<Benchmark> mesh_benchmarks() {
  return {scaling("box", nullptr),
          scaling("re2", as_re2),
          scaling("nmsh", as_nmsh),
          scaling("msh", as_msh),
          scaling("re2.shuffled", as_re2, true),
          scaling("nmsh.shuffled", as_nmsh, true),
          scaling("msh.shuffled", as_msh, true)};
}

}  // namespace lockstep::bench
