// Each of these adds one file's names to the module.
#pragma once

#include "bindings/python/interpreter.hpp"

namespace lockstep::python {

void bind_array_functions(nb::module_& module);
void bind_scatter(nb::module_& module);
void bind_matmul(nb::module_& module);
void bind_ranks(nb::module_& module);
void bind_case(nb::module_& module);
void bind_space(nb::module_& module);
void bind_files(nb::module_& module);
void bind_operators(nb::module_& module);
void bind_gather_scatter(nb::module_& module);
void bind_solver(nb::module_& module);
void bind_monitors(nb::module_& module);
void bind_solve(nb::module_& module);
void bind_flow(nb::module_& module);
void bind_run(nb::module_& module);

}  // namespace lockstep::python
