#include "bindings/python/request.hpp"

namespace lockstep::python {
namespace {

std::optional<std::string> optional_text_of(nb::handle text) {
  return text.is_none() ? std::nullopt : std::optional(text_of(text));
}

}  // namespace

cli::SolveRequest request_of(nb::handle given) {
  const auto text = [&](const char* name) { return text_of(given.attr(name)); };
  cli::SolveRequest request;
  request.from_python = true;
  request.mesh = text("mesh");
  request.order = nb::cast<int>(given.attr("order"));
  request.case_file = optional_text_of(given.attr("case"));
  request.field = optional_text_of(given.attr("field"));
  request.geometry = optional_text_of(given.attr("geometry"));
  request.tree = nb::cast<const cli::CaseNode&>(given.attr("tree"));
  request.map = texts_of(given.attr("map"));
  request.only = optional_text_of(given.attr("only"));
  request.periodic = texts_of(given.attr("periodic"));
  request.partition = text("partition");
  for (const nb::handle rank : given.attr("ranks_of_elements")) {
    request.ranks_of_elements.push_back(nb::cast<int>(rank));
  }
  request.outputs = texts_of(given.attr("output"));
  for (const auto [key, place] : nb::cast<nb::dict>(given.attr("places_in_case"))) {
    request.places_in_case[text_of(key)] = text_of(place);
  }

  request.source = texts_of(given.attr("source"));
  request.flux = texts_of(given.attr("flux"));
  request.diffusivity = texts_of(given.attr("diffusivity"));
  request.reaction = texts_of(given.attr("reaction"));
  request.exact = optional_text_of(given.attr("exact"));
  request.dirichlet = texts_of(given.attr("dirichlet"));
  request.neumann = texts_of(given.attr("neumann"));
  request.robin = texts_of(given.attr("robin"));

  request.criterion = text("criterion");
  request.preconditioner = text("preconditioner");
  request.smoother = text("smoother");
  request.backend = text("backend");
  request.options = {.tolerance = nb::cast<double>(given.attr("tol")),
                     .absolute_tolerance = nb::cast<double>(given.attr("abs_tol")),
                     .max_iterations = nb::cast<int>(given.attr("max_iterations")),
                     .execution = {.threads = nb::cast<int>(given.attr("threads")),
                                   .tensor_cores = nb::cast<bool>(given.attr("tensor_cores"))},
                     .balance = nb::cast<bool>(given.attr("balance"))};
  return request;
}

cli::RunRequest run_request_of(nb::handle given) {
  const cli::SolveRequest shared = request_of(given);
  const nb::object steps = given.attr("steps");
  return {shared,
          optional_text_of(given.attr("folder")),
          steps.is_none() ? std::nullopt : std::optional(nb::cast<std::int64_t>(steps)),
          optional_text_of(given.attr("restart")),
          nb::cast<bool>(given.attr("overwrite")),
          optional_text_of(given.attr("wall_time")),
          shared.backend,
          shared.options.execution};
}

cli::Inputs with_absolute_paths(cli::Inputs inputs) {
  std::error_code no_name;
  for (std::filesystem::path& path : inputs.paths) path = std::filesystem::absolute(path, no_name);
  return inputs;
}

nb::object report_to_python(const cli::Report& report) {
  if (report.is_string()) return to_python(report.get_ref<const std::string&>());
  if (report.is_boolean()) return nb::bool_(report.get<bool>());
  if (report.is_number_integer()) return nb::int_(report.get<std::int64_t>());
  if (report.is_number()) return nb::float_(report.get<double>());
  if (report.is_array()) {
    nb::list items;
    for (const cli::Report& item : report) items.append(report_to_python(item));
    return items;
  }
  nb::dict entries;
  for (const auto& entry : report.items()) {
    entries[to_python(entry.key())] = report_to_python(entry.value());
  }
  return entries;
}

std::optional<Space> space_in_shares(const cli::SolveRequest& request, const Communicator& ranks) {
  std::vector<std::string> notes;
  try {
    const ReleasedGil released;
    return cli::space_in_shares(request, ranks, request.options.execution.threads, notes);
  } catch (const Error&) {
    nb::module_::import_("lockstep._mesh").attr("warn_of_new_notes")(to_python(notes), nb::list());
    throw;
  }
}

}  // namespace lockstep::python
