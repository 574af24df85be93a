// The names by which users choose among the values of an enumeration.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <lockstep/error.hpp>

namespace lockstep::internal {

/// Both look-ups throw InputError for what is not among the entries.
template <class Enum, std::size_t count>
struct Names {
  std::string_view kind;  ///< For messages, as in "backend".
  std::array<std::pair<Enum, std::string_view>, count> entries;

  std::string_view name_of(Enum value) const {
    for (const auto& [known, name] : entries) {
      if (known == value) return name;
    }
    throw InputError(fmt::format("there is no {} number {}", kind, static_cast<int>(value)));
  }

  Enum parse(std::string_view name) const {
    for (const auto& [value, known] : entries) {
      if (known == name) return value;
    }
    std::string choices(entries[0].second);
    for (std::size_t index = 1; index < count; ++index) {
      choices += index + 1 < count ? ", " : " or ";
      choices += entries[index].second;
    }
    throw InputError(fmt::format("unknown {} '{}': choose {}", kind, name, choices));
  }
};

}  // namespace lockstep::internal
