#include "coop/race_detector.hpp"

#include <algorithm>
#include <cstring>

#include <lockstep/coop/queries.hpp>

namespace lockstep::detail::executor {

void RaceDetector::reset(LaunchAccesses& launch, const SharedMemory& shared, int block,
                         int threads) {
  launch_ = &launch;
  shared_ = &shared;
  block_id_ = block;
  shared_history_.clear();
  block_ = {};
  subgroups_.assign((threads + lane::width - 1) / lane::width, {});
  threads_.assign(threads, {});
  has_acquired_ = false;
  drop_watch();
}

Moment RaceDetector::now(int thread) const {
  return {block_id_, thread, block_.barriers, subgroups_[thread / lane::width].barriers,
          threads_[thread].fences};
}

Knowledge RaceDetector::known_to(int thread) const {
  Knowledge known = block_.known;
  learn(known, subgroups_[thread / lane::width].known);
  learn(known, threads_[thread].known);
  return known;
}

std::pair<const void*, int> RaceDetector::channel_key(const void* word) const {
  return {word, shared_->offset_of(word, 1) ? block_id_ : -1};
}

// Writes through raw pointers leave no history, so only the poison can vouch for their absence.
// Whole words are examined, because a single byte may well be written with its poison's value.
bool RaceDetector::is_unwritten(std::size_t offset, std::size_t bytes) const {
  const std::size_t end = std::min(shared_->size(), (offset + bytes + 3) / 4 * 4);
  bool lacks_write = false;
  for (std::size_t at = offset / 4 * 4; at < end; ++at) {
    if ((shared_history_[at / History::bytes].written() >> at % History::bytes & 1) != 0) continue;
    if (!shared_->holds_poison(at)) return false;
    lacks_write = lacks_write || (at >= offset && at < offset + bytes);
  }
  return lacks_write;
}

void RaceDetector::release(int thread, const void* word, AccessRecord& record) {
  for (const auto* each :
       {&threads_[thread].release, &subgroups_[thread / lane::width].release, &block_.release}) {
    if (*each == nullptr) continue;
    const std::scoped_lock lock(launch_->mutex);
    Channel& channel = launch_->channels[channel_key(word)];
    channel.append(*each);
    launch_->has_channels = true;
    record.channel = &channel;
    record.releases = channel.size();
  }
}

void RaceDetector::take_turn(const void* address) {
  if (!turn_ && !shared_->offset_of(address, 1)) turn_ = std::unique_lock(launch_->turn);
}

std::optional<Hazard> RaceDetector::track(int thread, Access access, const void* address,
                                          std::size_t bytes, CallSite site) {
  const Moment moment = now(thread);
  AccessRecord record{moment, access, 0, site};
  const std::optional<std::size_t> offset = shared_->offset_of(address, bytes);
  const bool changes_atomically = record.is_atomic() && record.writes();
  if (changes_atomically) {
    take_turn(address);
    release(thread, address, record);
  }

  std::unique_lock lock(launch_->mutex, std::defer_lock);
  if (!offset || has_acquired_) lock.lock();
  if (!offset && !launch_->tracks_global_memory) return std::nullopt;
  if (offset) {
    shared_history_.resize((shared_->size() + History::bytes - 1) / History::bytes);
    const bool reads = !record.writes() || access == Access::atomic_update;
    if (reads && is_unwritten(*offset, bytes)) return Hazard{record, address, offset, {}};
  }

  const auto ordered = [&](const AccessRecord& old) {
    const Moment& earlier = old.moment;
    if ((earlier.block == block_id_ && earlier.thread == thread) ||
        barrier_between(earlier, moment))
      return true;
    if (!has_acquired_) return false;
    const Knowledge known = known_to(thread);
    const auto seen = known.find(old.channel);
    return (seen != known.end() && seen->second >= old.releases) || is_known(earlier, known);
  };
  const std::uintptr_t first = offset ? *offset : reinterpret_cast<std::uintptr_t>(address);
  for (std::uintptr_t at = first; at < first + bytes;) {
    const std::uintptr_t index = at / History::bytes;
    const std::uintptr_t count = std::min(first + bytes, (index + 1) * History::bytes) - at;
    record.bytes = static_cast<std::uint8_t>(((1U << count) - 1) << at % History::bytes);
    History& history = offset ? shared_history_[index] : launch_->global_memory[index];
    if (const AccessRecord* rival = history.rival_of(record, ordered)) {
      return Hazard{record, address, offset, *rival};
    }
    history.remember(record);
    at += count;
  }
  return std::nullopt;
}

void RaceDetector::watch(const void* address, std::size_t bytes, CallSite site) {
  take_turn(address);
  const auto* const first = static_cast<const std::byte*>(address);
  watched_.push_back({first, bytes, site});
  watched_bytes_.insert(watched_bytes_.end(), first, first + bytes);
}

std::optional<Hazard> RaceDetector::end_watch(int thread) {
  std::optional<Hazard> hazard;
  const std::byte* old = watched_bytes_.data();
  for (const auto& [address, bytes, site] : watched_) {
    // Only the changed bytes count, as threads may share out the members of an element.
    for (std::size_t at = 0; at < bytes && !hazard; ++at) {
      if (address[at] != old[at]) hazard = track(thread, Access::change, address + at, 1, site);
    }
    old += bytes;
  }
  drop_watch();
  return hazard;
}

void RaceDetector::drop_watch() {
  watched_.clear();
  watched_bytes_.clear();
  turn_ = {};
}

void RaceDetector::fence(int thread) {
  ++threads_[thread].fences;
  threads_[thread].release = std::make_shared<Release>(Release{{now(thread)}, known_to(thread)});
  block_.has_new_fence = subgroups_[thread / lane::width].has_new_fence = true;
}

void RaceDetector::acquire(int thread, const void* word) {
  turn_ = {};
  if (!launch_->has_channels) return;
  const std::scoped_lock lock(launch_->mutex);
  const auto found = launch_->channels.find(channel_key(word));
  if (found == launch_->channels.end()) return;
  threads_[thread].known[&found->second] = found->second.size();
  has_acquired_ = true;
}

void RaceDetector::pass_barrier(Scope scope, int first_thread, int threads) {
  Team& team = scope == Scope::block ? block_ : subgroups_[first_thread / lane::width];
  ++team.barriers;
  if (std::exchange(team.has_new_fence, false)) {
    auto merged = std::make_shared<Release>();
    for (int thread = first_thread; thread < first_thread + threads; ++thread) {
      const auto& own = threads_[thread].release;
      if (own == nullptr) continue;
      merged->fences.push_back(own->fences.front());
      learn(merged->known, own->known);
    }
    team.release = std::move(merged);
  }
  if (!has_acquired_) return;
  for (int thread = first_thread; thread < first_thread + threads; ++thread) {
    learn(team.known, std::exchange(threads_[thread].known, {}));
  }
  if (scope == Scope::lanes) return;
  for (Team& subgroup : subgroups_) learn(block_.known, std::exchange(subgroup.known, {}));
}

}  // namespace lockstep::detail::executor
