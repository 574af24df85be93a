#include "app/cli/commands.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/report.hpp"

namespace lockstep::cli {

ExitStatus run_mesh(const MeshRequest& request) {
  check_outputs(request.outputs);
  const Space space(load_mesh(request.mesh), request.order);
  write_outputs(request.outputs, space, {});
  print(describe(space), request.json);
  return ExitStatus::done;
}

}  // namespace lockstep::cli
