#include "comm/network.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include <lockstep/agreement.hpp>

#include "comm/collectives.hpp"
#include "comm/cores.hpp"

namespace lockstep {

using namespace internal;

namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 20;

/// Starting MPI's or NVSHMEM's machinery takes seconds even when all is well.
double patience_for_set_up(const CommunicatorOptions& options) {
  return std::max(options.timeout_seconds, 10.0);
}

}  // namespace

Communicator::Network::Network(std::shared_ptr<MessageTransport> transport,
                               const CommunicatorOptions& options)
    : transport_(std::move(transport)),
      options_(options),
      watch_(std::make_shared<Watch>(transport_, options.timeout_seconds)),
      staging_(std::make_unique_for_overwrite<std::byte[]>(2 * piece_bytes)) {}

void Communicator::Network::begin(Round round) {
  watch_->check();
  round_ = round;
}

// The transport never sees the caller's memory, which an exception would free under a transfer.
void Communicator::Network::send_and_receive(int to, std::span<const std::byte> out, int from,
                                             std::span<std::byte> in) {
  auto* staging = static_cast<std::byte*>(staging_.get());
  while (!out.empty() || !in.empty()) {
    const std::span leaving(staging, std::min(out.size(), piece_bytes));
    const std::span coming(staging + piece_bytes, std::min(in.size(), piece_bytes));
    Message incoming;
    Message outgoing;
    if (!coming.empty()) incoming.start(*transport_, {true, from, 0, coming}, staging_);
    if (!leaving.empty()) {
      ++in_collectives.messages;
      in_collectives.bytes += std::ssize(leaving);
      std::ranges::copy(out.first(leaving.size()), leaving.begin());
      outgoing.start(*transport_, {false, to, 0, leaving}, staging_);
    }
    watch_->wait_for(from, round_, [&] { return incoming.finished(); });
    std::ranges::copy(coming, in.begin());
    watch_->wait_for(to, round_, [&] { return outgoing.finished(); });
    out = out.subspan(leaving.size());
    in = in.subspan(coming.size());
  }
}

void Communicator::Network::trade(std::vector<std::span<const std::byte>> out,
                                  std::vector<std::span<std::byte>> in) {
  struct Piece {
    int rank = 0;
    std::shared_ptr<std::vector<std::byte>> room;
    std::span<std::byte> target;  ///< Empty on the way out.
    Message message;
  };
  out[transport_->rank()] = in[transport_->rank()] = {};
  while (true) {
    std::deque<Piece> pieces;
    const auto start = [&](int rank, std::span<const std::byte> source,
                           std::span<std::byte> target) {
      const auto room = std::make_shared<std::vector<std::byte>>(source.begin(), source.end());
      if (source.empty()) room->resize(target.size());
      in_collectives.messages += source.empty() ? 0 : 1;
      in_collectives.bytes += std::ssize(source);
      Piece& piece = pieces.emplace_back();
      piece.rank = rank;
      piece.target = target;
      piece.room = room;
      piece.message.start(*transport_, {source.empty(), rank, 0, *room}, room);
    };
    const auto next_piece = [](auto& bytes) {
      const std::size_t size = std::min(bytes.size(), piece_bytes);
      return std::exchange(bytes, bytes.subspan(size)).first(size);
    };
    for (int rank = 0; rank < std::ssize(in); ++rank) {
      if (!in[rank].empty()) start(rank, {}, next_piece(in[rank]));
      if (!out[rank].empty()) start(rank, next_piece(out[rank]), {});
    }
    if (pieces.empty()) return;
    for (Piece& piece : pieces) {
      watch_->wait_for(piece.rank, round_, [&] { return piece.message.finished(); });
      std::copy_n(piece.room->begin(), piece.target.size(), piece.target.begin());
    }
  }
}

namespace internal {

Communicator connect(std::shared_ptr<MessageTransport> transport,
                     const CommunicatorOptions& options) {
  for (Stopwatch clock; !transport->connected(); transport->idle(clock.seconds())) {
    if (clock.seconds() < patience_for_set_up(options)) continue;
    throw PeerError(fmt::format("a rank did not come to make the communicator within {} s",
                                patience_for_set_up(options)),
                    -1, 0);
  }
  Communicator communicator(std::make_shared<Communicator::Network>(transport, options));
  Communicator::Network& network = *communicator.network();
  check_same(communicator, {{"the transport", std::string(transport_name(options.transport))},
                            {"the timeout", options.timeout_seconds}});

  const auto node = std::make_shared<std::vector<int>>();
  run_blocking(communicator, "finding the ranks of each node",
               [transport = std::move(transport), node] { *node = transport->find_node(); });
  network.node = *node;
  network.watch().look_after(NodeProcesses(communicator));
  const double cores = own_cores(communicator);
  network.own_cores = std::max(1, static_cast<int>(cores));
  if (cores >= 1) network.watch().allow_spinning();
  return communicator;
}

void run_blocking(const Communicator& communicator, const char* purpose,
                  std::function<void()> call) {
  Communicator::Network& network = *communicator.network();
  barrier(communicator);
  if (communicator.size() == 1 || !network.transport()->serves_any_thread()) return call();

  std::packaged_task<void()> task(std::move(call));
  std::future<void> result = task.get_future();
  std::thread runner(std::move(task));
  const double patience = patience_for_set_up(network.options());
  Stopwatch clock;
  while (result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (clock.seconds() < patience) continue;
    runner.detach();
    const Failure failure{Failure::Kind::silence, -1, network.round().number,
                          fmt::format("a rank stopped answering in {}, while {} (waited {} s)",
                                      network.round().text(), purpose, patience)};
    network.watch().lose_transport(failure);
    failure.raise();
  }
  runner.join();
  result.get();
}

std::shared_ptr<Segment> allocate_segment(const Communicator& communicator,
                                          std::function<std::shared_ptr<Segment>()> allocate) {
  std::vector<std::shared_ptr<Segment>>& segments = communicator.network()->segments;
  std::vector<std::int64_t> users;
  users.reserve(segments.size());
  for (const auto& segment : segments) users.push_back(segment.use_count() - 1);
  all_reduce(communicator, users, Reduction::max);
  std::vector<std::shared_ptr<Segment>> unused;
  for (std::size_t index = 0; index < users.size(); ++index) {
    if (users[index] == 0) unused.push_back(std::move(segments[index]));
  }
  std::erase(segments, nullptr);

  const auto made = std::make_shared<std::shared_ptr<Segment>>();
  run_blocking(communicator, "allocating the memory of an exchange",
               [unused, made, allocate = std::move(allocate)] {
                 for (const auto& segment : unused) segment->free();
                 *made = allocate();
               });
  segments.push_back(std::move(*made));
  barrier(communicator);  // No signal may come before its word is zero.
  return segments.back();
}

}  // namespace internal
}  // namespace lockstep
