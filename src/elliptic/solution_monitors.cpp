#include <algorithm>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/solve.hpp>

#include "comm/collectives.hpp"
#include "comm/failure.hpp"
#include "elliptic/wall_flux.hpp"
#include "runtime/buffer.hpp"

namespace lockstep {

using namespace internal;

Readings read_monitors(const Solution& solution, const Problem& problem,
                       const std::vector<Monitor>& monitors, MonitorNames names,
                       const Execution& execution) {
  const StrictFloatMode mode;
  const Space& space = solution.space;
  Readings readings;
  collectively(space.ranks(), [&] {
    const NodeSpace nodes(space, execution);
    const auto mentions_flux = [](const std::string& text) {
      return text.find("flux") != text.npos;
    };
    const auto has_flux = [&](const auto& entry) { return mentions_flux(entry.second.formula); };
    const bool needs_flux = holds_anywhere(
        space.ranks(), std::ranges::any_of(monitors, mentions_flux, &Monitor::formula) ||
                           std::ranges::any_of(names.parameters, has_flux));
    names.fields = {"solution"};
    names.on_faces.insert_or_assign(
        "flux", needs_flux ? wall_flux(solution, problem, nodes.execution().threads) : 0.0);

    const NodeVector<double> u(nodes);
    copy_bytes(nodes.execution(), u.data(), solution.nodes().data(), solution.nodes().size_bytes());
    readings = Monitors(nodes, monitors, names).read({u});
  });
  return readings;
}

}  // namespace lockstep
