#include <algorithm>

#include <lockstep/operators.hpp>

#include "basis/basis.hpp"
#include "bindings/c/arguments.hpp"
#include "bindings/c/status.hpp"

using namespace lockstep;
using namespace lockstep::c;

struct lockstep_raw_operators : RawOperators {};

namespace {

const RawOperators& self(const lockstep_raw_operators* handle) {
  return *not_null("operators", handle);
}

AllCofactors all_cofactors_of(const double* const* cofactors, std::int64_t count) {
  not_null("cofactors", cofactors);
  AllCofactors all;
  for (int index = 0; index < 9; ++index) {
    all[index / 3][index % 3] = array_of("one of the cofactors", cofactors[index], count);
  }
  return all;
}

void helmholtz(const RawOperators& operators, double* out, const double* u,
               const MetricFactors& factors, const lockstep_coefficient& h1,
               const lockstep_coefficient& h2, const double* mass, std::int64_t count) {
  const Field target = array_of("out", out, count);
  const ConstField source = array_of("u", u, count);
  if (mass == nullptr && h2.is_array == 0 && h2.constant == 0) {
    return operators.helmholtz(target, source, factors, coefficient_of("h1", h1, count));
  }
  operators.helmholtz(target, source, factors, coefficient_of("h1", h1, count),
                      coefficient_of("h2", h2, count), array_of("mass", mass, count));
}

}  // namespace

lockstep_status lockstep_raw_operators_create(lockstep_raw_operators** operators, int order,
                                              const double* dx, const double* dy, const double* dz,
                                              const double* weights, int transposed,
                                              const lockstep_execution* execution) {
  return guard(__func__, [&] {
    auto& made = cleared("operators", operators);
    check_order(order);
    const int n = order + 1;
    const ReferenceElement element{.order = order,
                                   .derivatives = arrays_of("dx, dy or dz", dx, dy, dz, n * n),
                                   .transposed = transposed != 0,
                                   .weights = array_of("weights", weights, n * n * n)};
    made = new lockstep_raw_operators{RawOperators(element, execution_of(execution))};
  });
}

void lockstep_raw_operators_destroy(lockstep_raw_operators* operators) { delete operators; }

lockstep_status lockstep_raw_operators_set_stream(lockstep_raw_operators* operators, void* stream) {
  return guard(__func__, [&] { *operators = {self(operators).on(static_cast<Stream>(stream))}; });
}

// All operators but helmholtz, from Operators.cmake.
#include "bindings/c/RawOperators.inc"

lockstep_status lockstep_raw_helmholtz(const lockstep_raw_operators* operators, double* out,
                                       const double* u, const double* const factors[6],
                                       lockstep_coefficient h1, lockstep_coefficient h2,
                                       const double* mass, int64_t count) {
  return guard(__func__, [&] {
    not_null("factors", factors);
    MetricFactors metric;
    for (int index = 0; index < 6; ++index) {
      metric.arrays[index] = array_of("one of the factors", factors[index], count);
    }
    helmholtz(self(operators), out, u, metric, h1, h2, mass, count);
  });
}

lockstep_status lockstep_raw_helmholtz_interleaved(const lockstep_raw_operators* operators,
                                                   double* out, const double* u,
                                                   const double* factors, lockstep_coefficient h1,
                                                   lockstep_coefficient h2, const double* mass,
                                                   int64_t count, const int positions[6]) {
  return guard(__func__, [&] {
    const ConstField all = array_of("factors", factors, 6 * checked_count("out", count));
    std::array<int, 6> places = *MetricFactors::interleaved(all).positions;
    if (positions != nullptr) std::copy_n(positions, places.size(), places.begin());
    helmholtz(self(operators), out, u, MetricFactors::interleaved(all, places), h1, h2, mass,
              count);
  });
}
