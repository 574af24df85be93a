#include "coop/reports.hpp"

#include <algorithm>
#include <sstream>
#include <vector>

#include <lockstep/coop/queries.hpp>

namespace lockstep::detail::executor {
namespace {

using std::to_string;

std::string describe(CallSite site) { return std::string(site.file) + ":" + to_string(site.line); }

std::string describe(const BlockView& block) {
  const Dim3 grid = to_dim3(block.config.blocks);
  std::string text = "block " + to_string(block.id);
  if (grid.y == 1 && grid.z == 1) return text;
  const Dim3 id = unflatten(block.id, grid);
  return text + " (" + to_string(id.x) + ", " + to_string(id.y) + ", " + to_string(id.z) + ")";
}

/// Such as "threads 0-15, 32", from ascending ids.
std::string describe(const std::vector<int>& threads) {
  constexpr int most_ranges = 8;
  std::string text = threads.size() == 1 ? "thread " : "threads ";
  std::size_t first = 0;
  for (int range = 0; first < threads.size(); ++range) {
    if (range == most_ranges) return text + " and " + to_string(threads.size() - first) + " more";
    std::size_t last = first;
    while (last + 1 < threads.size() && threads[last + 1] == threads[last] + 1) ++last;
    text.append(range > 0 ? ", " : "").append(to_string(threads[first]));
    if (last > first) text.append("-").append(to_string(threads[last]));
    first = last + 1;
  }
  return text;
}

struct Group {
  const Call* call;
  std::vector<int> threads;
};

std::vector<Group> group_by_call(std::span<const Call* const> waits) {
  std::vector<Group> groups;
  for (int thread = 0; thread < std::ssize(waits); ++thread) {
    const Call* call = waits[thread];
    auto group = std::find_if(groups.begin(), groups.end(), [call](const Group& known) {
      return call == nullptr || known.call == nullptr ? call == known.call
                                                      : same_call(*call, *known.call);
    });
    if (group == groups.end()) group = groups.insert(group, {call, {}});
    group->threads.push_back(thread);
  }
  return groups;
}

/// Says what tells a call from another one on the same line.
std::string distinction(const Call& call, const std::vector<Group>& groups) {
  for (const Group& group : groups) {
    if (group.call == nullptr || group.call->site.line != call.site.line) continue;
    if (!same_text(group.call->name, call.name)) continue;
    if (group.call->argument != call.argument) return " with argument " + to_string(call.argument);
    const char* types = std::strchr(call.types, '[');
    if (types != nullptr && !same_text(group.call->types, call.types)) {
      return std::string(" ") + types;
    }
  }
  return "";
}

Misuse classify(std::span<const Call* const> waits) {
  Misuse kind = Misuse::deadlock;
  for (int thread = 0; thread < std::ssize(waits); ++thread) {
    const Call* call = waits[thread];
    if (call == nullptr) continue;
    for (int other = 0; other < std::ssize(waits); ++other) {
      if (call->scope == Scope::lanes && other / lane::width != thread / lane::width) continue;
      if (waits[other] == nullptr) {
        kind = Misuse::early_return;
      } else if (waits[other]->scope == call->scope && !same_call(*call, *waits[other])) {
        return Misuse::different_collectives;
      }
    }
  }
  return kind;
}

std::string describe(const Hazard& hazard) {
  if (hazard.shared_offset) return "shared memory at byte " + to_string(*hazard.shared_offset);
  std::ostringstream text;
  text << "global memory at " << hazard.address;
  return text.str();
}

const char* headline(Misuse kind) {
  if (kind == Misuse::different_collectives) return "threads are in different collectives";
  if (kind == Misuse::early_return) return "a thread returned while others wait for it";
  return "deadlock";
}

}  // namespace

std::string describe_thread(const ThreadView& thread, CallSite site) {
  return describe(*thread.block) + ", thread " + to_string(thread.id) + " at " + describe(site);
}

MisuseError report_stall(const BlockView& block, std::span<const Call* const> waits,
                         const char* expired, std::int64_t unstarted_blocks) {
  const Misuse kind = expired != nullptr ? Misuse::deadlock : classify(waits);
  std::string message = describe(block) + ": " + headline(kind);
  if (expired != nullptr) message.append(" (").append(expired).append(")");
  const std::vector<Group> groups = group_by_call(waits);
  for (const Group& group : groups) {
    message += "\n  " + describe(group.threads) + ": ";
    message += group.call == nullptr ? "returned"
                                     : group.call->name + distinction(*group.call, groups) +
                                           " at " + describe(group.call->site);
  }
  if (expired != nullptr && unstarted_blocks > 0) {
    message += "\n  " + to_string(unstarted_blocks) + " of the " +
               to_string(block.config.blocks.count()) +
               " blocks never started. If blocks wait for each other, launch with .resident = true";
  }
  return {kind, message};
}

MisuseError report_hazard(const ThreadView& thread, const Hazard& hazard) {
  const AccessRecord& now = hazard.access;
  const std::string access = describe_thread(thread, now.site) +
                             (now.is_atomic() ? " atomically" : "") +
                             (now.writes() ? " writes " : " reads ") + describe(hazard);
  if (!hazard.rival) return {Misuse::unwritten_read, access + ", which was never written"};

  const AccessRecord& rival = *hazard.rival;
  const bool same_block = rival.moment.block == now.moment.block;
  std::string other = "thread " + to_string(rival.moment.thread) + "'s ";
  if (!same_block) other.insert(0, "block " + to_string(rival.moment.block) + ", ");
  if (rival.is_atomic()) other += "atomic ";
  other += rival.writes() ? "write" : "read";
  return {Misuse::race,
          access + ", which races with " + other + " at " + describe(rival.site) +
              (same_block ? ": no barrier lies between them"
                          : ": no memory_fence and atomic lead from one to the other")};
}

}  // namespace lockstep::detail::executor
