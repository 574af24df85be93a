// A launch on the plain executor: every member is a block that reads for itself.
#include <atomic>

#include <lockstep/coop/launch.hpp>
#include <lockstep/coop/queries.hpp>
#include <lockstep/group/detail/sides.hpp>

namespace lockstep::group::detail {

void run_members(const OnHost& host, const Config& config, const MemberBody& body) {
  const Plan plan = plan_clusters(config);
  const int members = plan.shape.members();
  std::atomic<int> abandoned = -1;
  lockstep::launch(host, {config.groups * members, config.threads, config.shared_bytes}, [&] {
    const Seat seat{block::id() / members, block::id() % members};
    if (body(plan, seat)) abandoned = seat.group;
  });
  if (abandoned >= 0 && plan.slots == nullptr) throw Abandoned(abandoned);
}

}  // namespace lockstep::group::detail
