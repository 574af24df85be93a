#pragma once

#include <sstream>
#include <string>

namespace lockstep::group::detail {

/// The parts, one after another, as a stream in the classic locale writes them.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

}  // namespace lockstep::group::detail
