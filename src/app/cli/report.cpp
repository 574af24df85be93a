#include "app/cli/report.hpp"

#include <string>
#include <vector>

#include <fmt/format.h>

namespace lockstep::cli {
namespace {

std::string as_text(const Report& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.10g}", value.get<double>());
  if (value.is_primitive()) return value.dump();
  std::vector<std::string> entries;
  for (const auto& entry : value.items()) {
    entries.push_back((value.is_array() ? "" : entry.key() + ": ") + as_text(entry.value()));
  }
  const std::string list = fmt::format("{}", fmt::join(entries, ", "));
  return value.is_array() ? "(" + list + ")" : list;
}

}  // namespace

Report describe(const Space& space) {
  Report labels = Report::object();
  for (const auto& [name, faces] : space.label_counts()) {
    labels[name] = faces;
  }
  return {{"elements", space.total_element_count()},
          {"order", space.order()},
          {"nodes", space.total_node_count()},
          {"boundary_faces", space.topology().boundary().size()},
          {"labels", labels},
          {"volume", space.volume()}};
}

void print(const Report& report, bool as_json) {
  if (as_json) {
    // Labels come from files, and need not be valid UTF-8.
    fmt::print("{}\n", report.dump(2, ' ', false, Report::error_handler_t::replace));
    return;
  }
  for (const auto& entry : report.items()) {
    fmt::print("{:<20}{}\n", entry.key(), as_text(entry.value()));
  }
}

}  // namespace lockstep::cli
