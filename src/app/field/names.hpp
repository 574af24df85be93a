// How the files of one series are named.
#pragma once

#include <filesystem>
#include <string>

#include "app/field/header.hpp"

namespace lockstep::field {

/// The file of part `wanted`, given that `path` has `header`. Throws InputError if it is missing.
std::filesystem::path find_part(const std::filesystem::path& path, const Header& header,
                                int wanted);

/// What the index file of the one step `path` says.
std::string index_text(const std::filesystem::path& path);

}  // namespace lockstep::field
