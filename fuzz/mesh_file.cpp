// The target for each mesh reader. The build names the extension; the corpus steers the content.
#include <lockstep/mesh.hpp>

#include "support/scratch.hpp"
#include "target.hpp"

void lockstep::fuzz::exercise(std::string_view bytes) {
  static const test::ScratchFolder folder;
  const Mesh mesh = load_mesh(folder.write("input." LOCKSTEP_FUZZ_TARGET, bytes));
  const Topology topology(mesh);
  for (const auto& label : count_labels(mesh, topology)) select_faces(mesh, topology, label.first);
  survey_mesh(mesh, 3);
  encode_nmsh(mesh);
}
