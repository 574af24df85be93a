// One exchange's buffers and rounds, in a backend's memory. Its user packs and unpacks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <lockstep/communicator.hpp>
#include <lockstep/execution.hpp>

#include "comm/streams.hpp"
#include "exchange/routes.hpp"

namespace lockstep::internal {

/// Where to pack. A kernel picks the half when it runs, so that a graph can replay it.
struct SendBuffer {
  std::byte* halves[2];
  const std::uint64_t* finished_rounds;

  template <class T>
  LOCKSTEP_DEVICE T* items() const {
    return reinterpret_cast<T*>(halves[(*finished_rounds + 1) % 2]);
  }
};

/// A round is: pack into `send_buffer`, `send`, `await`, unpack from `slabs`, `release`.
class Channel {
 public:
  virtual ~Channel() = default;

  virtual SendBuffer send_buffer() const = 0;
  virtual const std::byte* slabs() const = 0;

  /// Counts the round, and pushes.
  void send(const Execution& execution, int item_bytes);
  virtual void push(const Execution& execution, int item_bytes) = 0;
  virtual void await(const Execution& execution) = 0;
  virtual void release(const Execution& execution) = 0;

  /// Whether the three steps only enqueue kernels.
  virtual bool is_stream_ordered() const { return false; }

  void count_on(const Communicator& communicator, const std::vector<Traffic>& traffic);

 private:
  Communicator counted_on_;
  std::int64_t messages_ = 0;
  std::int64_t items_ = 0;
};

/// Chooses the transport. Collective; null for a process alone.
std::unique_ptr<Channel> open_channel(const Communicator& communicator, const Execution& resolved,
                                      const std::vector<Traffic>& traffic, int largest_item_bytes);

/// Throws InputError unless an exchange that was set up for `made_for` can run on `execution`.
void check_same_memory(const Execution& made_for, const Execution& execution);

}  // namespace lockstep::internal
