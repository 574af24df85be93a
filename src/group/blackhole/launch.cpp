// A launch on Blackhole. The cores of each place work through a queue of groups: for each, the host
// resets and starts them, and reads their completion words until all have ended.
#include <algorithm>
#include <optional>
#include <vector>

#include <lockstep/group/partition.hpp>

#include "group/blackhole/program.hpp"
#include "group/plan.hpp"
#include "group/text.hpp"

namespace lockstep::group::detail {
namespace {

class Dispatcher {
 public:
  Dispatcher(const OnBlackhole& on, const Config& config, Program& program,
             const std::deque<Place>& places)
      : on_(on), config_(config), program_(program) {
    const std::vector<Range> shares = split({0, config.groups}, static_cast<int>(places.size()));
    for (std::size_t at = 0; at < places.size(); ++at) queues_.push_back({&places[at], shares[at]});
  }

  void run() {
    constexpr Seconds polling_interval{1e-3};
    for (Queue& queue : queues_) start(queue);
    for (; !queues_.empty(); ++polls_) {
      on_.chip.link().pass_time(polling_interval);
      for (Queue& queue : queues_) {
        queue.waited += polling_interval.count();
        if (has_ended(queue)) take_next(queue);
      }
      std::erase_if(queues_, [](const Queue& queue) { return queue.groups.count == 0; });
    }
    if (abandoned_ && config_.slots.empty()) throw Abandoned(*abandoned_);
  }

 private:
  struct Queue {
    const Place* place;
    Range groups;       ///< The first is running.
    double waited = 0;  ///< For it, in seconds.
    int ended = 0;      ///< So many of its first members are known to have.
  };

  void start(Queue& queue) {
    if (on_.reset) queue.place->reset_stages(on_.chip, config_);
    program_.start(*queue.place, static_cast<int>(queue.groups.first));
    queue.waited = 0;
    queue.ended = 0;
  }

  bool has_ended(Queue& queue) {
    using tensix::State;
    // One member in turn, so that its failure shows before the others have waited their time out.
    program_.report_of(queue.place->cores()[polls_ % config_.shape.members()]);
    for (; queue.ended < config_.shape.members(); ++queue.ended) {
      const State state = program_.report_of(queue.place->cores()[queue.ended]).state;
      if (state == State::gave_up && !abandoned_) abandoned_ = queue.groups.first;
      if (state == State::finished || state == State::gave_up) continue;
      if (queue.waited > on_.group_limit_seconds ||
          (state == State::not_started && queue.waited > config_.wait_limit_seconds)) {
        const Progress progress = collect_posts(queue);
        throw TimedOut(progress.lowest + 1, progress);
      }
      return false;
    }
    return true;
  }

  void take_next(Queue& queue) {
    collect_posts(queue);
    program_.stop(*queue.place);
    ++queue.groups.first;
    if (--queue.groups.count > 0) start(queue);
  }

  /// Into the launch's slots, if it has any.
  Progress collect_posts(const Queue& queue) {
    const int first = static_cast<int>(queue.groups.first) * config_.shape.members();
    std::vector<Slot> posts;
    for (const Coordinate core : queue.place->cores()) {
      const std::uint32_t sequence = program_.report_of(core).sequence;
      const Slot post = make_slot(config_.token, sequence);
      if (sequence > 0 && !config_.slots.empty()) {
        __atomic_store_n(&config_.slots[first + posts.size()], post, __ATOMIC_RELEASE);
      }
      posts.push_back(post);
    }
    Progress seen = progress(posts, config_.token);
    for (int& member : seen.members) member += first;
    return seen;
  }

  const OnBlackhole& on_;
  const Config& config_;
  Program& program_;
  std::vector<Queue> queues_;
  std::int64_t polls_ = 0;
  std::optional<int> abandoned_;
};

}  // namespace

void run_image(const OnBlackhole& on, const Config& config, Bytes image,
               const std::vector<std::vector<std::byte>>& kernel_and_arguments) {
  if (image.empty()) {
    throw DeviceError(
        "this kernel was not compiled for Blackhole: its build had LOCKSTEP_BLACKHOLE off, or "
        "found no Clang with lld");
  }
  if (config.threads.x != 1 || config.threads.y != 1 || config.threads.z != 1) {
    throw InputError("on Blackhole a member has 1 thread, not " +
                     lockstep::detail::describe(config.threads));
  }
  if (!(on.group_limit_seconds > 0)) {
    throw InputError(text("group_limit_seconds must be above 0, not ", on.group_limit_seconds));
  }
  plan_on_grid(config, on.chip.grid());
  Program program(on.chip, config, image, kernel_and_arguments);
  const std::deque<Place> places = find_places(on.chip.grid(), config);
  if (places.empty()) return;
  program.load(places);
  try {
    Dispatcher(on, config, program, places).run();
  } catch (...) {
    // A core left running could write into a later launch. A dead link throws its cause again.
    for (const Place& place : places) program.stop(place);
    throw;
  }
}

}  // namespace lockstep::group::detail
