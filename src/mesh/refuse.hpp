// The wording of refusals and notes.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include <lockstep/error.hpp>
#include <lockstep/mesh/mesh.hpp>
#include <lockstep/mesh/survey.hpp>

#include "mesh/share.hpp"

namespace lockstep {

/// Throws an InputError that starts with the mesh's name.
template <class... Args>
[[noreturn]] void refuse(const Mesh& mesh, fmt::format_string<Args...> format, Args&&... args) {
  const std::string_view name = mesh.name.empty() ? "mesh" : std::string_view(mesh.name);
  throw InputError(fmt::format("{}: {}", name, fmt::format(format, std::forward<Args>(args)...)));
}

/// Throws unless one process can number so many elements.
void check_fits_one_process(const Mesh& mesh, std::int64_t elements);

/// Names a face as its file has it, in a way that does not depend on any format's numbering.
std::string describe(const Mesh& mesh, ElementFace face);

std::string describe(const Point& point);
std::string describe_centre(const Mesh& mesh, ElementFace face);

/// "1 face" or "2 faces".
std::string counted(std::int64_t count, std::string_view singular, std::string_view plural = {});

}  // namespace lockstep
