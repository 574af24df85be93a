// Writes a sample for vtu_reader_test.py:  write-vtu-sample FILE NODE...
// The mesh is the mixed one, and the fields are a cubic polynomial, x and the position. Without
// nodes, it writes the mesh to look at, with two regions.
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include <lockstep/vtu.hpp>

#include "support/meshes.hpp"

int main(int argc, char** argv) try {
  using namespace lockstep;
  std::vector<double> nodes;
  for (int index = 2; index < argc; ++index) nodes.push_back(std::stod(argv[index]));

  Mesh mesh = test::mixed_mesh();
  if (nodes.empty()) {
    mesh.regions = {{"fluid", {}, {0, 1, 2}}, {"<x & \"é\">", {}, {2, 11}}};
    write_mesh_vtu(argv[1], Space(mesh, 2));
    return 0;
  }
  const auto position = [&](std::int64_t element, std::span<double> values) {
    const std::size_t count = values.size() / 3;
    element_points(mesh, element, nodes, values.first(count), values.subspan(count, count),
                   values.last(count));
  };
  const auto sampled = [&](double (*function)(double, double, double)) {
    return [&, function](std::int64_t element, std::span<double> values) {
      std::vector<double> y(values.size());
      std::vector<double> z(values.size());
      element_points(mesh, element, nodes, values, y, z);
      for (std::size_t p = 0; p < values.size(); ++p) values[p] = function(values[p], y[p], z[p]);
    };
  };
  const std::vector<OutputField> fields{
      {"u",
       sampled([](double x, double y, double z) { return x * x * x - 2 * y * y * z + x * z; })},
      {"<x & \"é\">", sampled([](double x, double, double) { return x; })},
      {"<at>", position, 3}};
  write_vtu(argv[1], mesh, nodes, fields);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
