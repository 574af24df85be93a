// A space whose mesh no rank holds whole.
#include <fmt/format.h>

#include <lockstep/agreement.hpp>
#include <lockstep/coop/float_mode.hpp>
#include <lockstep/mesh/periodic.hpp>

#include "comm/failure.hpp"
#include "mesh/distributed/shares.hpp"
#include "space/space_data.hpp"

namespace lockstep {

using namespace internal;

std::optional<Space> detail::space_from_shares(const std::string& name, int order,
                                               const Communicator& ranks, int threads,
                                               const std::function<Mesh(const LoadShare&)>& make) {
  const StrictFloatMode mode;
  std::optional<Space> space;
  collectively(ranks, [&] {
    check_same(ranks, {{"the order", order}});
    Mesh share;
    std::optional<Topology> topology;
    const auto use = [&](const LoadShare& load) {
      share = make(load);
      check_order(order);
      topology.emplace(share);
    };
    if (!with_share(name, ranks, use) || !topology) return;
    const auto domain = std::make_shared<Domain>(domain_of(std::move(share), *topology, ranks));
    topology.reset();
    space.emplace(std::make_shared<Space::Data>(domain, order, threads_of_rank(ranks, threads)));
  });
  return space;
}

Space load_space(const std::string& name, int order, const Communicator& ranks,
                 const std::vector<std::string>& links, int threads) {
  check_same(ranks, {{"the periodic links", fmt::format("{}", fmt::join(links, " "))}});
  const auto make = [&](const LoadShare& load) { return load(links); };
  if (const auto space = detail::space_from_shares(name, order, ranks, threads, make))
    return *space;
  Mesh mesh;
  ranks.together([&] { mesh = load_periodic_mesh(name, links); });
  return {std::move(mesh), order, ranks, {}, threads};
}

}  // namespace lockstep
