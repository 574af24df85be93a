#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <string_view>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/error.hpp>
#include <lockstep/mesh/load.hpp>
#include <lockstep/mesh/periodic.hpp>

#include "mesh/builtin.hpp"
#include "mesh/nek/nmsh_layout.hpp"
#include "mesh/nek/rea_lines.hpp"
#include "mesh/reading.hpp"
#include "mesh/sides.hpp"

namespace lockstep {
namespace {

std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return extension;
}

/// Files that people take for meshes, by their first bytes.
void refuse_lookalikes(const std::string& name, std::string_view start) {
  constexpr std::array<std::array<std::string_view, 2>, 5> lookalikes{
      {{"\x1f\x8b\x08", "the file is compressed; unpack it with gunzip"},
       {"#std", "this is a field file; give the mesh that it was computed on"},
       {"version https://git-lfs", "this is a Git LFS pointer; fetch the file with git lfs pull"},
       {"\xff\xfe ", "the file is UTF-16 text; save it as UTF-8"},
       {"\xff\xfe$", "the file is UTF-16 text; save it as UTF-8"}}};
  for (const auto& [signature, advice] : lookalikes) {
    if (start.starts_with(signature)) throw InputError(fmt::format("{}: {}", name, advice));
  }
}

enum class Format : std::uint8_t { re2, rea, nmsh, gmsh };

/// The content tells the format where it can. The extension only chooses who explains the damage.
Format format_of(const std::string& name) {
  BinaryReader file(name);
  const std::string start(file.peek(256).substr(0, 256));
  if (start.starts_with("#v00")) return Format::re2;
  if (nmsh::is_plausible(file)) return Format::nmsh;
  if (start.find("$MeshFormat") != std::string::npos) return Format::gmsh;
  if (rea::mentions(start, "NEKTONVERSION")) return Format::rea;
  refuse_lookalikes(name, start);

  const std::string extension = lower_case_extension(name);
  if (extension == ".re2") return Format::re2;
  if (extension == ".rea") return Format::rea;
  if (extension == ".nmsh") return Format::nmsh;
  if (extension == ".msh") return Format::gmsh;
  throw InputError(
      fmt::format("{}: unknown kind of mesh; give a .re2, .rea, .nmsh or .msh file, box:NXxNYxNZ "
                  "or kershaw:N:EPS",
                  name));
}

Mesh load_file(const std::string& name, FileLinks links, const MeshPart& part) {
  const Format format = format_of(name);
  if (format == Format::re2) return mesh_from_re2(name, links, part);
  if (format == Format::nmsh) return mesh_from_nmsh(name, links, part);
  return format == Format::rea ? mesh_from_rea(name, links) : mesh_from_gmsh(name, links);
}

void scan_builtin(const BuiltinMesh& builtin, MeshScan& scan) {
  const auto run = std::make_shared<MeshShare>();
  scan.total = run->total = builtin.element_count();
  const std::int64_t first = start_of_run(scan.total, scan.run, scan.runs);
  run->numbers.resize(start_of_run(scan.total, scan.run + 1, scan.runs) - first);
  std::iota(run->numbers.begin(), run->numbers.end(), first);
  scan.elements.corners = builtin.make(run).corners;
}

}  // namespace

Mesh read_re2(const std::filesystem::path& path) { return mesh_from_re2(path, FileLinks::kept); }
Mesh read_rea(const std::filesystem::path& path) { return mesh_from_rea(path, FileLinks::kept); }
Mesh read_nmsh(const std::filesystem::path& path) { return mesh_from_nmsh(path, FileLinks::kept); }
Mesh read_gmsh(const std::filesystem::path& path) { return mesh_from_gmsh(path, FileLinks::kept); }

Mesh load_mesh(const std::string& name) { return load_periodic_mesh(name, {}); }

Mesh load_periodic_mesh(const std::string& name, const std::vector<std::string>& links) {
  return load_part(name, links, {});
}

bool scan_mesh(const std::string& name, MeshScan& scan) {
  if (BuiltinMesh::is_name(name)) {
    scan_builtin(BuiltinMesh::named(name), scan);
    return true;
  }
  const Format format = format_of(name);
  if (format == Format::re2) scan_re2(name, scan);
  if (format == Format::nmsh) scan_nmsh(name, scan);
  return format == Format::re2 || format == Format::nmsh;
}

Mesh load_part(const std::string& name, const std::vector<std::string>& links,
               const MeshPart& part) {
  const StrictFloatMode mode;
  const bool drops = std::ranges::count(links, "none") > 0;
  Mesh mesh = BuiltinMesh::is_name(name)
                  ? BuiltinMesh::named(name).make(part.share)
                  : load_file(name, drops ? FileLinks::dropped : FileLinks::kept, part);
  make_periodic(mesh, links);
  if (!drops) note_open_layer(mesh);
  return mesh;
}

}  // namespace lockstep
