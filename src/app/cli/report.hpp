// What commands print on standard output: the same keys, as JSON or as a table.
#pragma once

#include <nlohmann/json.hpp>

#include <lockstep/space.hpp>

namespace lockstep::cli {

using Report = nlohmann::ordered_json;

Report describe(const Space& space);

void print(const Report& report, bool as_json);

}  // namespace lockstep::cli
