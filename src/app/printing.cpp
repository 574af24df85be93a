#include "app/printing.hpp"

#include <csignal>
#include <cstdio>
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

void print(const Report& report, bool as_json) {
  if (as_json) {
    // Labels come from files, and need not be valid UTF-8.
    fmt::print("{}\n", report.dump(2, ' ', false, Report::error_handler_t::replace));
    return;
  }
  Report brief = report;
  if (brief.contains("monitors")) {
    for (Report& values : brief["monitors"]) {
      if (values.is_array()) values = std::to_string(values.size()) + " values";
    }
  }
  for (const auto& entry : brief.items()) {
    fmt::print("{:<20}{}\n", entry.key(), as_text(entry.value()));
  }
}

void print_on_standard_error(std::string_view line, const char* prefix) noexcept {
  const auto before = std::signal(SIGPIPE, SIG_IGN);
  std::fprintf(stderr, "%s%.*s\n", prefix, static_cast<int>(line.size()), line.data());
  std::signal(SIGPIPE, before);
}

void say(std::string_view message) noexcept { print_on_standard_error(message, "lockstep: "); }

void print_notes(std::span<const std::string> notes) {
  for (const std::string& note : notes) say("note: " + note);
}

Space load_space_with_notes(const MeshRequest& request, const Inputs& inputs,
                            const Communicator& ranks, int threads) {
  const auto print_once = [&](std::span<const std::string> notes) {
    if (ranks.rank() == 0) print_notes(notes);
  };
  std::vector<std::string> notes;
  try {
    if (const std::optional<Space> space = space_in_shares(request, ranks, threads, notes)) {
      print_once(notes);
      return *space;
    }
  } catch (const Error&) {
    print_once(notes);
    throw;
  }
  Mesh mesh = read_mesh(request, ranks);
  print_once(mesh.notes);
  const std::size_t printed = mesh.notes.size();
  Space space = make_space(std::move(mesh), request, inputs, ranks, threads);
  if (inputs.geometry) print_once(std::span(space.mesh().notes).subspan(printed));
  return space;
}

}  // namespace lockstep::cli
