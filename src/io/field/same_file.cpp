#include "io/field/same_file.hpp"

#include <algorithm>
#include <vector>

#include <lockstep/agreement.hpp>

#include "comm/checksum.hpp"
#include "comm/collectives.hpp"
#include "comm/failure.hpp"

namespace lockstep::field {

using namespace internal;
namespace fs = std::filesystem;

void check_same_file(const Communicator& ranks, const FieldFile& file) {
  if (ranks.size() == 1) return;
  const std::vector<fs::path> parts = file.parts();
  std::error_code ignored;
  const std::string path = fs::weakly_canonical(parts.front(), ignored).string();
  std::string first_path = path;
  broadcast(ranks, first_path);
  const bool paths_differ = holds_anywhere(ranks, path != first_path);

  // Under one path it is most likely one file, which no rank should have to read whole.
  Checksum sum;
  together(ranks, [&] {
    if (!paths_differ) {
      sum.add_samples_of(parts.front());
      return;
    }
    for (const fs::path& part : parts) sum.add_file(part);
  });
  check_same(ranks, {{"the checksum of the field file", sum.text()}});
}

}  // namespace lockstep::field
