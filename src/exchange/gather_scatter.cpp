#include <lockstep/gather_scatter.hpp>

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include <lockstep/agreement.hpp>

#include "comm/arguments.hpp"
#include "comm/failure.hpp"
#include "exchange/channel.hpp"
#include "exchange/passes.hpp"
#include "exchange/plan.hpp"

namespace lockstep {

using namespace internal;

namespace {

using Indices = Buffer<std::int32_t>;

/// CopyLists in a backend's memory.
struct StoredLists {
  Indices starts;
  Indices copies;

  StoredLists() = default;
  StoredLists(const Execution& execution, const CopyLists& lists)
      : starts(Indices::copy_of(execution, lists.starts)),
        copies(Indices::copy_of(execution, lists.copies)) {}
};

struct Call {
  Combine combine;
  PointArrays arrays;
};

template <class Use>
void with_fields(const PointArrays& arrays, const Use& use) {
  const auto as = [&]<class T>(T /*type*/) {
    use(PointFields<T>{{static_cast<T*>(arrays.data[0]), static_cast<T*>(arrays.data[1]),
                        static_cast<T*>(arrays.data[2])},
                       arrays.count});
  };
  arrays.value_bytes == sizeof(float) ? as(float{}) : as(double{});
}

void combine_copies(const Execution& execution, const Call& call, const StoredLists& lists,
                    const std::byte* received) {
  with_fields(call.arrays, [&]<class T>(const PointFields<T>& fields) {
    const auto by = [&]<class Op>(Op /*operation*/) {
      run_pass(execution, lists.starts.size() - 1,
               CombineCopies<T, Op>{lists.starts.data(), lists.copies.data(), fields,
                                    reinterpret_cast<const T*>(received)});
    };
    if (call.combine == Combine::sum) by(Plus{});
    if (call.combine == Combine::product) by(Times{});
    if (call.combine == Combine::min) by(MinOrNan{});
    if (call.combine == Combine::max) by(MaxOrNan{});
  });
}

void check_call(const Execution& execution, const Call& call, std::size_t entries) {
  if (call.combine < Combine::sum || call.combine > Combine::max) {
    throw InputError(fmt::format("there is no Combine number {}", static_cast<int>(call.combine)));
  }
  const PointArrays& arrays = call.arrays;
  const auto address = [&](int array) {
    return reinterpret_cast<std::uintptr_t>(arrays.data[array]);
  };
  for (int array = 0; array < arrays.count; ++array) {
    if (arrays.sizes[array] != entries) {
      throw InputError(fmt::format("this gather-scatter takes arrays of {} values, not {}", entries,
                                   arrays.sizes[array]));
    }
    check_array(execution, arrays.data[array], entries);
    for (int earlier = 0; earlier < array; ++earlier) {
      const auto [low, high] = std::minmax({address(earlier), address(array)});
      if (high - low < entries * arrays.value_bytes) {
        throw InputError("the three arrays of a gather-scatter must not overlap");
      }
    }
  }
}

}  // namespace

struct GatherScatter::State {
  Communicator communicator;
  Execution execution;
  std::size_t entries = 0;
  std::vector<std::int32_t> shared_entries;
  Indices sent;
  StoredLists local;
  StoredLists shared;
  std::unique_ptr<Channel> channel;  ///< Null for a process alone.
  std::optional<Call> begun;
};

GatherScatter::GatherScatter(const Communicator& communicator, std::span<const std::int64_t> ids,
                             std::span<const std::int64_t> keys, const Execution& execution,
                             const GatherScatterOptions& options)
    : state_(std::make_shared<State>()) {
  State& state = *state_;
  state.communicator = communicator;
  state.entries = ids.size();
  collectively(communicator, [&] {
    together(communicator, [&] { state.execution = resolve_on(communicator, execution); });
    const detail::CurrentGpu gpu(state.execution.gpu);
    check_same(communicator, {{"zero_is_unshared", options.zero_is_unshared}});
    const Plan plan = make_plan(communicator, ids, keys, options.zero_is_unshared);
    state.channel = open_channel(communicator, state.execution, plan.traffic,
                                 PointFields<double>::most * sizeof(double));
    state.sent = Indices::copy_of(state.execution, plan.sent);
    state.local = {state.execution, plan.local};
    state.shared = {state.execution, plan.shared};
    std::ranges::copy_if(plan.shared.copies, std::back_inserter(state.shared_entries),
                         [](std::int32_t copy) { return copy >= 0; });
    std::ranges::sort(state.shared_entries);
    synchronize();
  });
}

void GatherScatter::apply(Combine combine, const PointArrays& arrays) {
  begin(combine, arrays);
  end();
}

void GatherScatter::begin(Combine combine, const PointArrays& arrays) {
  State& state = *state_;
  const detail::CurrentGpu gpu(state.execution.gpu);
  check_is_open(state.communicator);
  try {
    if (state.begun) throw InputError("a gather-scatter was begun again before its end");
    check_call(state.execution, {combine, arrays}, state.entries);
    if (state.channel) {
      with_fields(arrays, [&]<class T>(const PointFields<T>& fields) {
        run_pass(state.execution, state.sent.size(),
                 PackPoints<T>{state.sent.data(), fields, state.channel->send_buffer()});
      });
      state.channel->send(state.execution, arrays.count * arrays.value_bytes);
    }
    state.begun = {combine, arrays};
  } catch (...) {
    rethrow_to_all(state.communicator);
  }
}

void GatherScatter::end() {
  State& state = *state_;
  const detail::CurrentGpu gpu(state.execution.gpu);
  check_is_open(state.communicator);
  try {
    if (!state.begun) throw InputError("a gather-scatter was ended without being begun");
    const Call call = *state.begun;
    state.begun.reset();
    combine_copies(state.execution, call, state.local, nullptr);  // While the others travel.
    if (!state.channel) return;
    state.channel->await(state.execution);
    combine_copies(state.execution, call, state.shared, state.channel->slabs());
    state.channel->release(state.execution);
  } catch (...) {
    rethrow_to_all(state.communicator);
  }
}

void GatherScatter::synchronize() const {
  collectively(state_->communicator,
               [this] { finish_stream(state_->communicator, state_->execution); });
}

void GatherScatter::set_stream(Stream stream) { state_->execution.stream = stream; }

bool GatherScatter::is_stream_ordered() const {
  return !state_->channel || state_->channel->is_stream_ordered();
}

const std::vector<std::int32_t>& GatherScatter::shared_entries() const {
  return state_->shared_entries;
}

}  // namespace lockstep
