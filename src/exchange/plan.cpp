#include "exchange/plan.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "comm/collectives.hpp"
#include "comm/failure.hpp"

namespace lockstep::internal {
namespace {

struct Copy {
  std::int64_t id;
  std::int64_t key;
  std::int64_t place;  ///< As in CopyLists.

  bool operator<(const Copy& other) const {
    return std::tie(id, key) < std::tie(other.id, other.key);
  }
};

/// A rank that has copies of a point.
struct Holder {
  std::int64_t id;
  std::int64_t rank;

  auto operator<=>(const Holder&) const = default;
};

/// Calls `visit` with each run of items that have one id.
template <class Item, class Visit>
void for_each_id(const std::vector<Item>& sorted, const Visit& visit) {
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end =
        std::find_if(first, sorted.end(), [&](const Item& item) { return item.id != first->id; });
    visit(std::span(first, end));
    first = end;
  }
}

std::vector<Copy> sorted_copies(std::span<const std::int64_t> ids,
                                std::span<const std::int64_t> keys, bool zero_is_unshared) {
  if (ids.size() != keys.size()) {
    throw InputError(fmt::format("a gather-scatter needs a key for each id, not {} for {}",
                                 keys.size(), ids.size()));
  }
  if (ids.size() > INT32_MAX / 2) {
    throw InputError(
        fmt::format("a gather-scatter takes under 2^30 entries a rank, not {}", ids.size()));
  }
  std::vector<Copy> copies(ids.size());
  for (std::int64_t entry = 0; entry < std::ssize(ids); ++entry) {
    copies[entry] = {ids[entry], keys[entry], entry};
  }
  if (zero_is_unshared) std::erase_if(copies, [](const Copy& copy) { return copy.id == 0; });
  std::sort(copies.begin(), copies.end());
  return copies;
}

/// Spreads ids evenly over the ranks, whatever pattern they follow.
int registrar_of(std::int64_t id, int ranks) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  std::uint64_t mixed = static_cast<std::uint64_t>(id) * golden_ratio;
  mixed = (mixed ^ mixed >> 32) * golden_ratio;
  return static_cast<int>((mixed >> 32) * ranks >> 32);
}

/// The other holders of this rank's points, by id. Each id's registrar learns and tells them.
std::vector<Holder> find_other_holders(const Communicator& communicator,
                                       const std::vector<Copy>& own) {
  const int ranks = communicator.size();
  if (ranks == 1) return {};
  std::vector<std::vector<std::int64_t>> ids(ranks);
  for_each_id(own, [&](auto run) { ids[registrar_of(run[0].id, ranks)].push_back(run[0].id); });
  ids = all_to_all(communicator, ids);

  std::vector<Holder> registered;
  for (int rank = 0; rank < ranks; ++rank) {
    for (const std::int64_t id : std::exchange(ids[rank], {})) registered.push_back({id, rank});
  }
  std::sort(registered.begin(), registered.end());
  std::vector<std::vector<Holder>> replies(ranks);
  for_each_id(registered, [&](auto holders) {
    for (const Holder& one : holders) {
      for (const Holder& other : holders) {
        if (other.rank != one.rank) replies[one.rank].push_back(other);
      }
    }
  });

  std::vector<Holder> others = joined(all_to_all(communicator, replies));
  std::sort(others.begin(), others.end());
  return others;
}

/// For each rank, the copies that it needs, in the order of their entries.
std::vector<std::vector<Copy>> copies_to_send(int ranks, const std::vector<Copy>& own,
                                              const std::vector<Holder>& others) {
  std::vector<std::vector<Copy>> for_each_rank(ranks);
  for (const Holder& holder : others) {
    auto copy = std::ranges::lower_bound(own, holder.id, {}, &Copy::id);
    for (; copy != own.end() && copy->id == holder.id; ++copy) {
      for_each_rank[holder.rank].push_back(*copy);
    }
  }
  for (std::vector<Copy>& copies : for_each_rank) std::ranges::sort(copies, {}, &Copy::place);
  return for_each_rank;
}

struct Point {
  std::span<const Copy> copies;
  std::int64_t first_entry;
};

/// Points follow their entries through memory. Within a stretch that stays in the cache, those with
/// equally many copies come together, so that neither branches nor lanes diverge.
CopyLists list_copies(std::vector<Point>& points) {
  constexpr int stretch = 2048;
  std::ranges::sort(points, {}, [](const Point& point) {
    return std::tuple(point.first_entry / stretch, point.copies.size(), point.first_entry);
  });
  CopyLists lists;
  lists.starts.reserve(points.size() + 1);
  for (const Point& point : points) {
    for (const Copy& copy : point.copies) {
      lists.copies.push_back(static_cast<std::int32_t>(copy.place));
    }
    lists.starts.push_back(static_cast<std::int32_t>(lists.copies.size()));
  }
  return lists;
}

void group_by_point(const std::vector<Copy>& all, Plan& plan) {
  std::vector<Point> local;
  std::vector<Point> shared;
  for_each_id(all, [&](std::span<const Copy> copies) {
    if (copies.size() == 1) return;
    const auto twin = std::ranges::adjacent_find(copies, {}, &Copy::key);
    if (twin != copies.end()) {
      throw InputError(fmt::format("two copies of the point {} have the key {}, and so no order",
                                   twin->id, twin->key));
    }
    std::int64_t first_entry = INT64_MAX;
    bool is_shared = false;
    for (const Copy& copy : copies) {
      if (copy.place >= 0) first_entry = std::min(first_entry, copy.place);
      is_shared |= copy.place < 0;
    }
    (is_shared ? shared : local).push_back({copies, first_entry});
  });
  plan.local = list_copies(local);
  plan.shared = list_copies(shared);
}

}  // namespace

Plan make_plan(const Communicator& communicator, std::span<const std::int64_t> ids,
               std::span<const std::int64_t> keys, bool zero_is_unshared) {
  std::vector<Copy> copies;
  together(communicator, [&] { copies = sorted_copies(ids, keys, zero_is_unshared); });
  const auto outgoing =
      copies_to_send(communicator.size(), copies, find_other_holders(communicator, copies));
  const auto incoming = all_to_all(communicator, outgoing);

  Plan plan;
  together(communicator, [&] {
    std::int64_t received = 0;
    for (int rank = 0; rank < communicator.size(); ++rank) {
      if (outgoing[rank].empty()) continue;
      plan.traffic.push_back({rank, std::ssize(outgoing[rank]), std::ssize(incoming[rank])});
      for (const Copy& copy : outgoing[rank]) {
        plan.sent.push_back(static_cast<std::int32_t>(copy.place));
      }
      for (const Copy& copy : incoming[rank]) copies.push_back({copy.id, copy.key, ~received++});
    }
    const auto first_received = copies.end() - received;
    std::sort(first_received, copies.end());
    std::inplace_merge(copies.begin(), first_received, copies.end());
    group_by_point(copies, plan);
  });
  return plan;
}

}  // namespace lockstep::internal
