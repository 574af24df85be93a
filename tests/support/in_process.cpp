#include "support/in_process.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <list>
#include <map>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "comm/network.hpp"
#include "runtime/buffer.hpp"

namespace lockstep::internal {
namespace {

/// Every rank's part of one window.
using Parts = std::vector<std::shared_ptr<void>>;

struct Put {
  std::shared_ptr<Parts> memory;
  std::span<const std::byte> source;
  std::byte* target;
  std::uint64_t* signal;
  std::uint64_t value;
  int polls_to_wait = 0;

  void deliver() const {
    std::ranges::copy(source, target);
    // Only a broken protocol has two rounds in flight. It should give wrong values, not a hang.
    if (value > *signal) __atomic_store_n(signal, value, __ATOMIC_RELEASE);
  }
};

struct Inbox {
  std::mutex mutex;
  std::condition_variable bell;
  bool has_news = false;
  /// By rank and tag, and then in the order of arrival.
  std::multimap<std::pair<int, int>, std::vector<std::byte>> messages;
  std::deque<std::string> notices;
  std::list<Put> puts;

  template <class Change>
  void post(const Change& change) {
    {
      const std::scoped_lock lock(mutex);
      change(*this);
      has_news = true;
    }
    bell.notify_one();
  }
};

struct World {
  std::vector<Inbox> inboxes;
  InProcessOptions options;
  std::atomic<int> ranks_that_left = 0;
  std::mutex mutex{};
  std::map<int, std::weak_ptr<Parts>> windows{};  ///< In the order of their making.
};

class ThreadWindow : public SharedWindow {
 public:
  ThreadWindow(std::shared_ptr<World> world, std::shared_ptr<Parts> parts, int rank,
               std::uint64_t seed)
      : world_(std::move(world)), parts_(std::move(parts)), rank_(rank), random_(seed) {}

  std::byte* own() const override { return part(rank_); }
  void free() override {}

  void put(int rank, std::size_t offset, std::span<const std::byte> source, std::size_t signal,
           std::uint64_t value) override {
    Put put{parts_, source, part(rank) + offset,
            reinterpret_cast<std::uint64_t*>(part(rank) + signal), value};
    if (world_->options.seed != 0 && random_() % 2 == 0) {
      put.polls_to_wait = 1 + static_cast<int>(random_() % 8);
    }
    world_->inboxes[rank].post([&](Inbox& inbox) {
      if (put.polls_to_wait == 0) return put.deliver();
      inbox.puts.push_back(put);
    });
  }

 private:
  std::byte* part(int rank) const { return static_cast<std::byte*>((*parts_)[rank].get()); }

  std::shared_ptr<World> world_;
  std::shared_ptr<Parts> parts_;
  int rank_;
  std::mt19937_64 random_;
};

class ThreadTransport : public MessageTransport {
 public:
  ThreadTransport(std::shared_ptr<World> world, int rank)
      : world_(std::move(world)), rank_(rank), inbox_(world_->inboxes[rank]) {}

  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(world_->inboxes.size()); }
  bool connected() override { return true; }
  bool all_have_left() override {
    if (!std::exchange(has_left_, true)) ++world_->ranks_that_left;
    return world_->ranks_that_left == size();
  }

  void start(Transfer& transfer) override {
    if (transfer.incoming) return;
    world_->inboxes[transfer.rank].post([&](Inbox& inbox) {
      inbox.messages.emplace(std::pair(rank_, transfer.tag),
                             std::vector(transfer.bytes.begin(), transfer.bytes.end()));
    });
  }

  bool finished(Transfer& transfer) override {
    if (!transfer.incoming) return true;
    const std::scoped_lock lock(inbox_.mutex);
    const std::pair sender(transfer.rank, transfer.tag);
    const auto oldest = inbox_.messages.lower_bound(sender);
    if (oldest == inbox_.messages.end() || oldest->first != sender) return false;
    if (oldest->second.size() != transfer.bytes.size()) throw wrong_size(transfer);
    std::ranges::copy(oldest->second, transfer.bytes.begin());
    inbox_.messages.erase(oldest);
    return true;
  }

  void abandon(Transfer& /*transfer*/, std::shared_ptr<void> /*memory*/) noexcept override {}

  void notify(int rank, const std::string& notice) override {
    world_->inboxes[rank].post([&](Inbox& inbox) { inbox.notices.push_back(notice); });
  }
  bool notices_have_left() override { return true; }

  std::optional<std::string> next_notice() override {
    const std::scoped_lock lock(inbox_.mutex);
    if (inbox_.notices.empty()) return std::nullopt;
    std::string notice = std::move(inbox_.notices.front());
    inbox_.notices.pop_front();
    return notice;
  }

  void idle(double /*seconds_waited*/) override {
    std::unique_lock lock(inbox_.mutex);
    inbox_.bell.wait_for(lock, std::chrono::milliseconds(2),
                         [this] { return inbox_.has_news || !inbox_.puts.empty(); });
    inbox_.has_news = false;
    std::erase_if(inbox_.puts, [](Put& put) {
      if (--put.polls_to_wait == 0) put.deliver();
      return put.polls_to_wait == 0;
    });
  }

  std::vector<int> find_node() override {
    const int per_node = world_->options.ranks_per_node;
    std::vector<int> node;
    for (int rank = 0; rank < size(); ++rank) {
      if (per_node == 0 || rank / per_node == rank_ / per_node) node.push_back(rank);
    }
    return node;
  }

  std::shared_ptr<SharedWindow> open_window(std::size_t bytes) override {
    const std::scoped_lock lock(world_->mutex);
    std::erase_if(world_->windows, [](const auto& window) { return window.second.expired(); });
    std::weak_ptr<Parts>& known = world_->windows[++windows_opened_];
    std::shared_ptr<Parts> parts = known.lock();
    if (!parts) known = parts = std::make_shared<Parts>(size());
    (*parts)[rank_] = allocate_bytes({Backend::reference, 1}, bytes);
    const std::uint64_t seed = (world_->options.seed * 1000 + windows_opened_) * 1000 + rank_;
    return std::make_shared<ThreadWindow>(world_, parts, rank_, seed);
  }

  bool serves_any_thread() const override { return true; }

 private:
  std::shared_ptr<World> world_;
  int rank_;
  Inbox& inbox_;
  int windows_opened_ = 0;
  bool has_left_ = false;
};

}  // namespace

void run_ranks(int ranks, const std::function<void(const Communicator&)>& work,
               const InProcessOptions& options) {
  if (ranks < 1) throw InputError(fmt::format("there must be at least 1 rank, not {}", ranks));
  check_options(options.communicator);
  const std::shared_ptr<World> world(new World{std::vector<Inbox>(ranks), options});
  std::vector<std::exception_ptr> errors(ranks);
  const auto run = [&](int rank) {
    try {
      const Communicator communicator =
          connect(std::make_shared<ThreadTransport>(world, rank), options.communicator);
      collectively(communicator, [&] { work(communicator); });
    } catch (...) {
      errors[rank] = std::current_exception();
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) threads.emplace_back(run, rank);
  threads.clear();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace lockstep::internal
