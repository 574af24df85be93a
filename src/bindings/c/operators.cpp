#include <lockstep/operators.hpp>

#include "bindings/c/arguments.hpp"
#include "bindings/c/handles.hpp"
#include "bindings/c/status.hpp"

using namespace lockstep;
using namespace lockstep::c;

struct lockstep_operators : Operators {};

namespace {

const Operators& self(const lockstep_operators* handle) { return *not_null("operators", handle); }

Axis axis_of(int axis) { return choice_of("axis", axis, {Axis::x, Axis::y, Axis::z}); }

}  // namespace

lockstep_status lockstep_operators_create(lockstep_operators** operators,
                                          const lockstep_space* space,
                                          const lockstep_execution* execution) {
  return guard(__func__, [&] {
    auto& made = cleared("operators", operators);
    made =
        new lockstep_operators{Operators(not_null("space", space)->space, execution_of(execution))};
  });
}

void lockstep_operators_destroy(lockstep_operators* operators) { delete operators; }

lockstep_status lockstep_operators_set_stream(lockstep_operators* operators, void* stream) {
  return guard(__func__, [&] { *operators = {self(operators).on(static_cast<Stream>(stream))}; });
}

// All operators but helmholtz, from Operators.cmake.
#include "bindings/c/Operators.inc"

lockstep_status lockstep_helmholtz(const lockstep_operators* operators, double* out,
                                   const double* u, lockstep_coefficient h1,
                                   lockstep_coefficient h2, int64_t count) {
  return guard(__func__, [&] {
    self(operators).helmholtz(array_of("out", out, count), array_of("u", u, count),
                              coefficient_of("h1", h1, count), coefficient_of("h2", h2, count));
  });
}
