// What each fuzz target defines. CMakeLists.txt says how to add one.
#pragma once

#include <string_view>

namespace lockstep::fuzz {

/// Feeds `bytes` to a reader, and uses what it gives. An InputError is a refusal, and so correct;
/// any other exception, a crash or a hang is a finding.
void exercise(std::string_view bytes);

}  // namespace lockstep::fuzz
