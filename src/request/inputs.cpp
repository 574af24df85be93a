#include "request/inputs.hpp"

#include <lockstep/mesh/partition.hpp>
#include <lockstep/mesh/periodic.hpp>

#include "request/case_lines.hpp"
#include "request/mesh_changes.hpp"
#include "request/same_request.hpp"

namespace lockstep::cli {

namespace fs = std::filesystem;

namespace {

/// A series' index is named for its files, less the digits of the part. Neko keeps those.
void add_with_indexes(const FieldFile& file, std::vector<fs::path>& paths) {
  for (const fs::path& part : file.parts()) paths.push_back(part);
  const fs::path first = file.parts().front();
  std::string stem = first.stem().string();
  paths.push_back(first.parent_path() / (stem + ".nek5000"));
  for (std::size_t digits = std::to_string(file.parts().size()).size();
       digits > 0 && stem.ends_with('0'); --digits) {
    stem.pop_back();
    paths.push_back(first.parent_path() / (stem + ".nek5000"));
  }
}

/// Empty leaves the choice to METIS.
std::vector<int> partition_of(const Mesh& mesh, const MeshRequest& request, int ranks) {
  const std::string& method = request.partition;
  if (method == "blocks") return partition_in_blocks(mesh.element_count(), ranks);
  if (method == "random") return partition_at_random(mesh.element_count(), ranks, 1);
  if (method == "auto" || method == "metis") return request.ranks_of_elements;
  throw InputError(request.origin("partition") + ": '" + method +
                   "' is not one of auto, metis, blocks and random");
}

Mesh changed_mesh(const MeshRequest& request, const detail::LoadShare& load) {
  CaseParameters parameters(request.tree);
  const MeshChanges changes(request, parameters);
  std::vector<std::string> links = request.periodic;
  if (!changes.keeps_shape())
    std::erase_if(links, [](const std::string& link) { return link != "none"; });
  Mesh mesh;
  try {
    mesh = load(links);
  } catch (const InputError& error) {
    const bool is_link = std::string_view(error.what()).starts_with("the periodic link ");
    check_key(request, is_link ? "periodic" : "mesh", [&] { throw error; });
  }
  if (!changes.keeps_shape()) changes.apply(mesh);
  return mesh;
}

}  // namespace

FieldFileOptions Inputs::output_options() const {
  FieldFileOptions options;
  for (const std::optional<FieldFile>& file : {geometry, field}) {
    if (file) options = {file->time(), file->step(), options.whole_layer || file->dimension() == 3};
  }
  return options;
}

Inputs open_inputs(const MeshRequest& request, Inputs inputs) {
  inputs.paths.emplace_back(request.mesh);
  if (request.case_file) inputs.paths.emplace_back(*request.case_file);
  check_key(request, "field", [&] {
    if (request.field) add_with_indexes(inputs.field.emplace(*request.field), inputs.paths);
  });
  check_key(request, "geometry", [&] {
    if (request.geometry)
      add_with_indexes(inputs.geometry.emplace(*request.geometry), inputs.paths);
  });
  return inputs;
}

Execution execution_of(const MeshRequest& request, const std::string& backend,
                       Execution execution) {
  check_key(request, "order", [&] { check_order(request.order); });
  check_key(request, "threads",
            [&] { resolve({.backend = Backend::cpu, .threads = execution.threads}); });
  check_key(request, "backend", [&] { execution.backend = parse_backend(backend); });
  resolve(execution);
  return execution;
}

Mesh read_mesh(const MeshRequest& request, const Communicator& ranks) {
  Mesh mesh;
  ranks.together(
      [&] { mesh = changed_mesh(request, std::bind_front(load_periodic_mesh, request.mesh)); });
  return mesh;
}

std::optional<Space> space_in_shares(const MeshRequest& request, const Communicator& ranks,
                                     int threads, std::vector<std::string>& notes) {
  check_same_mesh_request(ranks, request);
  check_same_mesh_changes(ranks, request);
  if (request.partition != "auto" || request.geometry || request.only) return std::nullopt;
  const auto make = [&](const detail::LoadShare& load) {
    // After a failure the share is read again, and may then fail sooner.
    notes.clear();
    Mesh share = changed_mesh(request, load);
    notes = share.notes;
    return share;
  };
  return detail::space_from_shares(request.mesh, request.order, ranks, threads, make);
}

Space make_space(Mesh mesh, const MeshRequest& request, const Inputs& inputs,
                 const Communicator& ranks, int threads) {
  check_same_mesh_request(ranks, request);
  const std::vector<int> partition = partition_of(mesh, request, ranks.size());
  if (!inputs.geometry) return {std::move(mesh), request.order, ranks, partition, threads};
  return space_with_geometry(std::move(mesh), *inputs.geometry, request.order, ranks, partition,
                             threads);
}

}  // namespace lockstep::cli
