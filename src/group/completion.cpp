#include <lockstep/group/completion.hpp>

#include <atomic>
#include <random>
#include <thread>
#include <utility>

#include "group/text.hpp"

namespace lockstep::group {
namespace {

using detail::text;

std::string describe(std::uint32_t item, const Progress& progress) {
  std::string message =
      text("the wait for item ", item, " timed out; the lowest sequence is ", progress.lowest,
           progress.members.size() == 1 ? ", on member" : ", on members");
  for (const int member : progress.members) message += text(" ", member);
  return message;
}

template <class Look>
void poll(std::uint32_t item, Seconds limit, Look look) {
  if (item == 0) throw InputError("items are counted from 1");
  if (!(limit.count() >= 0)) {
    throw InputError(text("a wait's limit must be at least 0 seconds, not ", limit.count()));
  }
  constexpr std::chrono::microseconds spinning_time{200};
  for (const auto start = std::chrono::steady_clock::now();;) {
    // The clock comes first, so that a host that was held up still takes a last look.
    const auto waited = std::chrono::steady_clock::now() - start;
    Progress seen = look();
    if (seen.lowest >= item) return;
    if (waited >= limit) throw TimedOut(item, std::move(seen));
    if (waited > spinning_time) std::this_thread::sleep_for(spinning_time / 4);
  }
}

}  // namespace

std::uint32_t new_token() {
  // A card's slots outlive the process that used them last.
  static std::atomic<std::uint32_t> last = std::random_device()() / 2;
  const std::uint32_t token = ++last;
  return token != 0 ? token : ++last;
}

TimedOut::TimedOut(std::uint32_t item, Progress progress)
    : Error(describe(item, progress)), progress_(std::move(progress)) {}

Progress progress(std::span<const Slot> slots, std::uint32_t token) {
  if (slots.empty()) throw InputError("a group has at least one slot");
  Progress seen{UINT32_MAX, {}};
  for (int member = 0; member < std::ssize(slots); ++member) {
    const Slot slot = __atomic_load_n(&slots[member], __ATOMIC_ACQUIRE);
    const auto posted = static_cast<std::uint32_t>(slot);
    const std::uint32_t sequence = slot == make_slot(token, posted) ? posted : 0;
    if (sequence < seen.lowest) seen = {sequence, {}};
    if (sequence == seen.lowest) seen.members.push_back(member);
  }
  return seen;
}

void wait_for(std::span<const Slot> slots, std::uint32_t token, std::uint32_t item, Seconds limit) {
  poll(item, limit, [&] { return progress(slots, token); });
}

void wait_for(Device& device, std::span<const Coordinate> members, std::uint32_t address,
              std::uint32_t token, std::uint32_t item, Seconds limit) {
  std::vector<Slot> slots(members.size());
  poll(item, limit, [&] {
    for (std::size_t member = 0; member < members.size(); ++member) {
      const auto bytes = std::as_writable_bytes(std::span(&slots[member], 1));
      if (const auto error = device.read(members[member], address, bytes)) {
        throw DeviceError(text("reading the slot at ", address, " of core ",
                               to_string(members[member]), ": ", error.message()));
      }
    }
    return progress(slots, token);
  });
}

}  // namespace lockstep::group
