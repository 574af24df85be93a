#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include <lockstep/error.hpp>
#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

/// Throws an InputError that starts with the mesh's name.
template <class... Args>
[[noreturn]] void refuse(const Mesh& mesh, fmt::format_string<Args...> format, Args&&... args) {
  const std::string_view name = mesh.name.empty() ? "mesh" : std::string_view(mesh.name);
  throw InputError(fmt::format("{}: {}", name, fmt::format(format, std::forward<Args>(args)...)));
}

/// Names a face in a way that does not depend on any file format's numbering.
inline std::string describe(ElementFace face) {
  return fmt::format("the {}{} face of element {}", "rst"[face.face / 2], "-+"[face.face % 2],
                     face.element + 1);
}

}  // namespace lockstep
