#include <fmt/core.h>

#include <charconv>
#include <string_view>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/error.hpp>
#include <lockstep/mesh/load.hpp>

#include "mesh/binary_reader.hpp"

namespace lockstep {
namespace {

/// Takes `prefix` and then a number off the front of `text`; false if they are not there.
template <class Number>
bool take(std::string_view& text, std::string_view prefix, Number& number) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(result.ptr - text.data());
  return result.ec == std::errc{};
}

Mesh load_box(const std::string& name) {
  std::string_view rest = name;
  int nx = 0;
  int ny = 0;
  int nz = 0;
  if (take(rest, "box:", nx) && take(rest, "x", ny) && take(rest, "x", nz) && rest.empty()) {
    return box_mesh(nx, ny, nz);
  }
  throw InputError(fmt::format("{}: a box is written box:NXxNYxNZ, as in box:8x8x4", name));
}

Mesh load_kershaw(const std::string& name) {
  std::string_view rest = name;
  int n = 0;
  double epsilon = 0;
  if (take(rest, "kershaw:", n) && take(rest, ":", epsilon) && rest.empty()) {
    return kershaw_mesh(n, epsilon);
  }
  throw InputError(
      fmt::format("{}: a Kershaw mesh is written kershaw:N:EPS, as in kershaw:12:0.3", name));
}

std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return extension;
}

/// The first bytes tell the format where they can; .nmsh has no signature.
Mesh load_file(const std::string& name) {
  BinaryReader file(name);
  const std::string signature = file.remaining() >= 4 ? file.read_text(4) : "";
  const std::string extension = lower_case_extension(name);
  if (signature == "$Mes" || extension == ".msh") {
    throw InputError(
        fmt::format("{}: Gmsh files are not supported; convert it to .re2 with gmsh2nek", name));
  }
  if (signature == "#v00" || extension == ".re2") return read_re2(name);
  if (extension == ".nmsh") return read_nmsh(name);
  throw InputError(fmt::format(
      "{}: unknown kind of mesh; give a .re2 or .nmsh file, box:NXxNYxNZ or kershaw:N:EPS", name));
}

}  // namespace

Mesh load_mesh(const std::string& name) {
  const StrictFloatMode mode;
  if (name.starts_with("box:")) return load_box(name);
  if (name.starts_with("kershaw:")) return load_kershaw(name);
  return load_file(name);
}

}  // namespace lockstep
