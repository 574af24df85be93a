#include "exchange/halo.hpp"

#include "comm/network.hpp"
#include "exchange/channel.hpp"
#include "exchange/passes.hpp"
#include "runtime/buffer.hpp"

namespace lockstep::internal {

struct Halo::State {
  Communicator communicator;  ///< Outlives the channel.
  Execution execution;
  std::unique_ptr<Channel> channel;
  Buffer<std::int32_t> sent;
  Buffer<std::int32_t> received;
};

Halo::Halo(const Communicator& communicator, const Execution& resolved,
           const std::vector<HaloPeer>& peers, int most_bytes_a_place) {
  const detail::CurrentGpu gpu(resolved.gpu);
  collectively(communicator, [&] {
    std::vector<Traffic> traffic;
    std::vector<std::int32_t> sent;
    std::vector<std::int32_t> received;
    for (const HaloPeer& peer : peers) {
      traffic.push_back({peer.rank, std::ssize(peer.sent), std::ssize(peer.received)});
      sent.insert(sent.end(), peer.sent.begin(), peer.sent.end());
      received.insert(received.end(), peer.received.begin(), peer.received.end());
    }
    auto channel = open_channel(communicator, resolved, traffic, most_bytes_a_place);
    if (communicator.size() == 1) return;
    state_ = std::make_shared<State>(State{communicator, resolved, std::move(channel),
                                           Buffer<std::int32_t>::copy_of(resolved, sent),
                                           Buffer<std::int32_t>::copy_of(resolved, received)});
    finish_stream(communicator, resolved);
  });
}

template <Real T>
void Halo::begin(const Execution& execution, const HaloArrays<T>& arrays) const {
  if (!state_) return;
  check_same_memory(state_->execution, execution);
  const detail::CurrentGpu gpu(execution.gpu);
  Channel& channel = *state_->channel;
  run_pass(execution, state_->sent.size(),
           PackPlaces<T>{state_->sent.data(), arrays, channel.send_buffer()});
  channel.send(execution, arrays.components * sizeof(T));
}

template <Real T>
void Halo::end(const Execution& execution, const HaloArrays<T>& arrays) const {
  if (!state_) return;
  const detail::CurrentGpu gpu(execution.gpu);
  Channel& channel = *state_->channel;
  channel.await(execution);
  const auto* slabs = reinterpret_cast<const T*>(channel.slabs());
  run_pass(execution, state_->received.size(),
           UnpackPlaces<T>{state_->received.data(), arrays, slabs});
  channel.release(execution);
}

template void Halo::begin(const Execution&, const HaloArrays<float>&) const;
template void Halo::begin(const Execution&, const HaloArrays<double>&) const;
template void Halo::end(const Execution&, const HaloArrays<float>&) const;
template void Halo::end(const Execution&, const HaloArrays<double>&) const;

bool Halo::is_stream_ordered() const { return !state_ || state_->channel->is_stream_ordered(); }

}  // namespace lockstep::internal
