// What the copies of a Communicator share.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <lockstep/communicator.hpp>

#include "comm/transport.hpp"
#include "comm/watch.hpp"

namespace lockstep {
namespace internal {

struct KernelSide;

/// A transfer that is abandoned safely if an exception passes.
class Message {
 public:
  Message() = default;
  Message(const Message&) = delete;
  Message& operator=(const Message&) = delete;
  ~Message() {
    if (transport_ != nullptr) transport_->abandon(transfer_, std::move(memory_));
  }

  /// `memory` owns the transfer's bytes.
  void start(MessageTransport& transport, const Transfer& transfer, std::shared_ptr<void> memory) {
    transfer_ = transfer;
    memory_ = std::move(memory);
    transport.start(transfer_);
    transport_ = &transport;
  }
  /// Also true if none was started.
  bool finished() {
    if (transport_ != nullptr && transport_->finished(transfer_)) transport_ = nullptr;
    return transport_ == nullptr;
  }

 private:
  MessageTransport* transport_ = nullptr;
  Transfer transfer_;
  std::shared_ptr<void> memory_;
};

/// What a rank has sent so far, in one kind of round.
struct Sent {
  std::int64_t rounds = 0;
  std::int64_t messages = 0;
  std::int64_t bytes = 0;
};

/// Joins the ranks that each hold one end of a transport. Collective.
Communicator connect(std::shared_ptr<MessageTransport> transport,
                     const CommunicatorOptions& options);

/// For a collective call that has no deadline of its own. The ranks meet first, under the usual
/// one. Then, if the transport allows, `call` runs on a thread that is left behind if it never
/// returns; so it must own all that it touches.
void run_blocking(const Communicator& communicator, const char* purpose,
                  std::function<void()> call);

/// Runs a blocking `allocate`, after freeing the segments that no rank uses any more.
std::shared_ptr<Segment> allocate_segment(const Communicator& communicator,
                                          std::function<std::shared_ptr<Segment>()> allocate);

}  // namespace internal

class Communicator::Network : public std::enable_shared_from_this<Network> {
 public:
  Network(std::shared_ptr<internal::MessageTransport> transport,
          const CommunicatorOptions& options);

  const std::shared_ptr<internal::MessageTransport>& transport() const { return transport_; }
  internal::Watch& watch() { return *watch_; }
  const std::shared_ptr<internal::Watch>& shared_watch() const { return watch_; }
  const CommunicatorOptions& options() const { return options_; }

  /// The round that this rank began last.
  internal::Round round() const { return round_; }
  /// Both throw if a failure is known.
  void begin_collective() { begin({false, ++in_collectives.rounds}); }
  void begin(internal::Round round);

  /// Sends to one rank while receiving from another. An empty span stands for no message.
  void send_and_receive(int to, std::span<const std::byte> out, int from, std::span<std::byte> in);
  void send(int to, std::span<const std::byte> out) { send_and_receive(to, out, to, {}); }
  void receive(int from, std::span<std::byte> in) { send_and_receive(from, {}, from, in); }
  /// The same with all other ranks at once: a span for each.
  void trade(std::vector<std::span<const std::byte>> out, std::vector<std::span<std::byte>> in);

  /// A tag for the messages of one exchange. Tag 0 is the collectives'.
  int next_tag() {
    return 1 + static_cast<int>(tags_given_++ % (internal::MessageTransport::tags - 1));
  }

  std::vector<int> node;  ///< The ranks of this node, ascending.
  int own_cores = 1;
  internal::Sent in_collectives;
  internal::Sent in_exchanges;                               ///< Not those that a graph replays.
  std::optional<bool> has_windows;                           ///< Found on first use.
  std::vector<std::shared_ptr<internal::Segment>> segments;  ///< In the same order on all ranks.
  std::shared_ptr<internal::KernelSide> emulated_side;       ///< Made on first use.
  std::shared_ptr<internal::KernelSide> device_side;

 private:
  std::shared_ptr<internal::MessageTransport> transport_;
  CommunicatorOptions options_;
  std::shared_ptr<internal::Watch> watch_;
  internal::Round round_;
  std::int64_t tags_given_ = 0;
  std::shared_ptr<void> staging_;
};

}  // namespace lockstep
