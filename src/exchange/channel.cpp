#include "exchange/channel.hpp"

#include <fmt/format.h>

#include "comm/collectives.hpp"
#include "exchange/host_link.hpp"
#include "exchange/kernel_channel.hpp"
#include "runtime/buffer.hpp"

namespace lockstep::internal {
namespace {

class HostChannel : public Channel {
 public:
  template <class... Arguments>
  explicit HostChannel(const Arguments&... arguments) : link_(arguments...) {}

  SendBuffer send_buffer() const override {
    return {{link_.half(0), link_.half(1)}, &finished_rounds_};
  }
  const std::byte* slabs() const override { return link_.slabs(); }

  void push(const Execution& /*execution*/, int item_bytes) override {
    link_.open_round(round(), item_bytes);
    run_step(Step::push, link_, round());
  }
  void await(const Execution& /*execution*/) override { run_step(Step::await, link_, round()); }
  void release(const Execution& /*execution*/) override {
    run_step(Step::release, link_, round());
    link_.close_round(round());
    ++finished_rounds_;
  }

 private:
  std::uint64_t round() const { return finished_rounds_ + 1; }

  HostLink link_;
  std::uint64_t finished_rounds_ = 0;
};

/// Device memory without NVSHMEM: the host sends and receives copies in pinned memory.
class StagedChannel : public Channel {
 public:
  StagedChannel(const Communicator& communicator, const Execution& execution, const Routes& routes)
      : communicator_(communicator),
        host_(communicator, routes, allocate_pinned(execution, routes.layout.total())),
        packed_(execution, routes.layout.half_bytes),
        slabs_(execution, routes.layout.receive_bytes),
        zero_(execution, 1) {
    for (const Route& route : routes.peers) {
      sent_ += route.sent;
      received_ += route.received;
    }
  }

  SendBuffer send_buffer() const override {
    return {{packed_.data(), packed_.data()}, zero_.data()};
  }
  const std::byte* slabs() const override { return slabs_.data(); }

  void push(const Execution& execution, int item_bytes) override {
    item_bytes_ = item_bytes;
    enqueue_copy(execution, host_.send_buffer().items<std::byte>(), packed_.data(),
                 sent_ * item_bytes_);
    // This also sees the last round's slabs off the host, before new ones can come.
    finish_stream(communicator_, execution);
    host_.push(execution, item_bytes);
  }
  void await(const Execution& execution) override {
    host_.await(execution);
    enqueue_copy(execution, slabs_.data(), host_.slabs(), received_ * item_bytes_);
  }
  void release(const Execution& execution) override { host_.release(execution); }

 private:
  Communicator communicator_;
  HostChannel host_;
  Buffer<std::byte> packed_;
  Buffer<std::byte> slabs_;
  Buffer<std::uint64_t> zero_;
  std::size_t sent_ = 0;
  std::size_t received_ = 0;
  std::size_t item_bytes_ = 0;
};

/// The transport depends on the backend, so the ranks must agree on one that runs kernels.
void check_same_backend(const Communicator& communicator, Backend backend) {
  const Backend kind = backend == Backend::reference ? Backend::cpu : backend;
  std::vector<Backend> first{kind};
  broadcast(communicator, first);
  together(communicator, [&] {
    if (kind == first[0]) return;
    throw InputError(fmt::format("rank 0 exchanges on the {} backend, but another on {}",
                                 backend_name(first[0]), backend_name(backend)));
  });
}

}  // namespace

std::unique_ptr<Channel> open_channel(const Communicator& communicator, const Execution& resolved,
                                      const std::vector<Traffic>& traffic, int largest_item_bytes) {
  const Routes routes = agree_on_routes(communicator, traffic, largest_item_bytes);
  if (communicator.network() == nullptr) return nullptr;
  check_same_backend(communicator, resolved.backend);
  std::unique_ptr<Channel> channel;
  if (resolved.backend != Backend::cuda && resolved.backend != Backend::emulate) {
    channel = std::make_unique<HostChannel>(communicator, routes);
  } else {
    channel = open_kernel_channel(communicator, resolved, routes);
  }
  if (!channel) channel = std::make_unique<StagedChannel>(communicator, resolved, routes);
  channel->count_on(communicator, traffic);
  return channel;
}

void Channel::count_on(const Communicator& communicator, const std::vector<Traffic>& traffic) {
  counted_on_ = communicator;
  for (const Traffic& peer : traffic) {
    messages_ += peer.sent > 0 ? 1 : 0;
    items_ += peer.sent;
  }
}

void Channel::send(const Execution& execution, int item_bytes) {
  Sent& sent = counted_on_.network()->in_exchanges;
  sent = {sent.rounds + 1, sent.messages + messages_, sent.bytes + items_ * item_bytes};
  push(execution, item_bytes);
}

void check_same_memory(const Execution& made_for, const Execution& execution) {
  if (uses_device_memory(made_for) == uses_device_memory(execution)) return;
  throw InputError(fmt::format("an exchange that was set up for {} cannot run on {}",
                               backend_name(made_for.backend), backend_name(execution.backend)));
}

}  // namespace lockstep::internal
