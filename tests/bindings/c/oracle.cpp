#include "oracle.h"

#include <algorithm>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include <lockstep/formula.hpp>
#include <lockstep/solver.hpp>

using namespace lockstep;

namespace {

constexpr std::size_t count = ORACLE_COUNT;
const Execution execution{Backend::reference};

const Space& space() {
  static const Space made(load_mesh(ORACLE_MESH), ORACLE_ORDER);
  return made;
}

/// Array `index` of the data, or so many values from its start.
ConstField in(int index, std::size_t size = count) {
  static const std::vector<double> data = [] {
    std::vector<double> values(ORACLE_ARRAYS * count);
    oracle_data(values.data());
    return values;
  }();
  return ConstField(data).subspan(index * count, size);
}

ConstVectorField three(int first) { return {in(first), in(first + 1), in(first + 2)}; }
AllCofactors nine(int first) { return {three(first), three(first + 3), three(first + 6)}; }

void apply_on_space(const std::string& name, const VectorField& out) {
  const Operators operators(space(), execution);
  if (name == "cdtp") return operators.cdtp(out[0], in(0), Axis::y);
  if (name == "weak_divergence") return operators.weak_divergence(out[0], three(0));
  if (name == "weak_gradient") return operators.weak_gradient(out, in(0));
  if (name == "derivative") return operators.derivative(out[0], in(0), Axis::z);
  if (name == "gradient") return operators.gradient(out, in(0));
  if (name == "curl") return operators.curl(out, three(0));
  if (name == "convect") return operators.convect(out[0], in(0), three(1));
  if (name == "advect") return operators.advect(out[0], in(0), three(1));
  if (name == "helmholtz") return operators.helmholtz(out[0], in(0), in(1), in(2));
  if (name == "helmholtz_constant") return operators.helmholtz(out[0], in(0), 2.0, 3.0);
  throw std::invalid_argument(name);
}

void apply_raw(const std::string& name, const VectorField& out) {
  constexpr int square = (ORACLE_ORDER + 1) * (ORACLE_ORDER + 1);
  const RawOperators raw({.order = ORACLE_ORDER,
                          .derivatives = {in(0, square), in(1, square), in(2, square)},
                          .transposed = name == "transposed_cdtp",
                          .weights = in(3, ORACLE_CUBE)},
                         execution);
  const auto separate = MetricFactors::separate(in(1), in(2), in(3), in(4), in(5), in(6));
  const auto interleaved = MetricFactors::interleaved(in(1, 6 * count));
  const auto permuted = MetricFactors::interleaved(in(1, 6 * count), {5, 3, 1, 0, 2, 4});
  if (name.ends_with("cdtp")) return raw.cdtp(out[0], in(0), three(1));
  if (name == "weak_divergence") return raw.weak_divergence(out[0], three(0), nine(3));
  if (name == "weak_gradient") return raw.weak_gradient(out, in(0), nine(1));
  if (name == "derivative") return raw.derivative(out[0], in(0), three(1), in(4));
  if (name == "convect") return raw.convect(out[0], in(0), three(1), nine(4), in(13));
  if (name == "helmholtz") return raw.helmholtz(out[0], in(0), separate, in(7), in(8), in(9));
  if (name == "poisson") return raw.helmholtz(out[0], in(0), separate, 2.0);
  if (name == "interleaved") return raw.helmholtz(out[0], in(0), interleaved, in(7));
  if (name == "permuted") return raw.helmholtz(out[0], in(0), permuted, 2.0, 3.0, in(7));
  throw std::invalid_argument(name);
}

}  // namespace

void oracle_data(double* data) {
  std::mt19937_64 random(1);
  std::generate_n(data, ORACLE_ARRAYS * count, [&] { return 1 + (random() >> 12) * 0x1p-52; });
}

void oracle_operator(const char* name, double* out) {
  const std::string text = name;
  const VectorField fields{Field(out, count), {out + count, count}, {out + 2 * count, count}};
  text.starts_with("raw_") ? apply_raw(text.substr(4), fields) : apply_on_space(text, fields);
}

void oracle_solve(char* digest, double* u) {
  using enum BoundaryCondition::Kind;
  const Problem problem{
      .source = Formula("sin(x)"),
      .diffusivity = Formula("2 + y"),
      .reaction = Formula("1 + z"),
      .flux = {Formula("y"), Formula("z * y"), Formula("x * z")},
      .boundary = {{dirichlet, "xmin,ymax", Formula("z")}, {neumann, "zmin", Formula("3")}}};
  const Solution solution = solve(
      space(), problem, {.tolerance = 1e-6, .execution = execution, .smoother = Smoother::jacobi});
  solution.digest.copy(digest, 32);
  for (int element = 0; element < ORACLE_ELEMENTS; ++element) {
    space().gather(solution.nodes(), element, {u + element * ORACLE_CUBE, ORACLE_CUBE});
  }
}

int oracle_solver(double* u, double* z) {
  std::vector<double> mask(count, 1.0);
  std::fill_n(mask.begin(), ORACLE_ORDER + 1, 0.0);
  Solver solver(space(), {in(1), in(2), mask}, {.execution = execution});
  solver.precondition({z, count}, in(0));
  std::fill_n(u, count, 0.0);
  return solver.solve({u, count}, in(0)).iterations;
}
