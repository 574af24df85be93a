// Formulas, with the names that a field file brings.
#include <stdexcept>
#include <vector>

#include <lockstep/error.hpp>
#include <lockstep/formula.hpp>

#include "target.hpp"

void lockstep::fuzz::exercise(std::string_view bytes) {
  const Formula formula(std::string(bytes), {"u", "p", "du_dx", "s1"});
  const std::vector<double> points{0, -1.5, 1e300, 1e-310};
  const std::vector<std::span<const double>> values(formula.variables().size(), points);
  std::vector<double> out(points.size());
  try {
    formula.evaluate_with(values, out);
  } catch (const InputError& error) {
    throw std::logic_error(error.what());  // What was accepted must have a value.
  }
}
