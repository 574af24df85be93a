// The calls that a running kernel makes into the executor.
#include <cmath>

#include "coop/block_runner.hpp"

namespace lockstep::detail::executor {
namespace {

[[noreturn, gnu::noinline]] void reject_outside_kernel() {
  throw Error("a lane, block or grid primitive was called outside lockstep::launch");
}

BlockRunner& runner() {
  BlockRunner* const active = BlockRunner::active();
  if (active == nullptr) reject_outside_kernel();
  return *active;
}

struct Fragments {
  int rows;
  int depth;
  double* c;
  const double* a;
  const double* b;
};

[[gnu::always_inline]] inline void multiply_fragments(void* const* contributions) {
  const auto of_lane = [&](int lane) { return *static_cast<Fragments*>(contributions[lane]); };
  const int halves = of_lane(0).rows / 8;
  const int depth = of_lane(0).depth;

  double a[16][8];
  double b[8][8];
  for (int lane = 0; lane < lane::width; ++lane) {
    const Fragments held = of_lane(lane);
    for (int q = 0; q < depth / 4; ++q) {
      const int k = lane % 4 + 4 * q;
      b[k][lane / 4] = held.b[q];
      for (int h = 0; h < halves; ++h) a[lane / 4 + 8 * h][k] = held.a[2 * q + h];
    }
  }

  for (int lane = 0; lane < lane::width; ++lane) {
    const int column = lane % 4 * 2;
    for (int h = 0; h < halves; ++h) {
      double* const c = of_lane(lane).c + 2 * h;
      const double* const row = a[lane / 4 + 8 * h];
      double left = c[0];
      double right = c[1];
      for (int k = 0; k < depth; ++k) {
        left = std::fma(row[k], b[k][column], left);
        right = std::fma(row[k], b[k][column + 1], right);
      }
      c[0] = left;
      c[1] = right;
    }
  }
}

#ifdef __x86_64__
/// Here std::fma is an instruction, not a call of the C library.
[[gnu::target("fma")]] void multiply_fragments_with_fma(void* const* contributions) {
  multiply_fragments(contributions);
}
#endif

// Not target_clones, whose resolver runs before ThreadSanitizer has started, and crashes.
void multiply_fragments_on_this_cpu(void* const* contributions) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("fma")) return multiply_fragments_with_fma(contributions);
#endif
  multiply_fragments(contributions);
}

void complete_multiply_add(void* const* contributions, int /*count*/) {
  multiply_fragments_on_this_cpu(contributions);
  ++runner().statistics().matrix_instructions;
}

}  // namespace

const ThreadView& this_thread() { return runner().thread(); }

void barrier(Scope scope, const Call& call) { runner().meet(scope, call, nullptr, nullptr); }

void meet_lanes(const Call& call, void* contribution, Completion complete) {
  runner().meet(Scope::lanes, call, contribution, complete);
}

void multiply_add(const Call& call, int rows, int depth, double* c, const double* a,
                  const double* b) {
  Fragments fragments{rows, depth, c, a, b};
  runner().meet(Scope::lanes, call, &fragments, complete_multiply_add);
}

void poll_again(const Call& call, bool first_attempt) { runner().poll_again(call, first_attempt); }

void* scratch(std::size_t bytes) { return runner().scratch(bytes); }

void track(Access access, const void* address, std::size_t bytes, CallSite site) {
  if (BlockRunner* const active = BlockRunner::active())
    active->track(access, address, bytes, site);
}

void watch(const void* address, std::size_t bytes, CallSite site) {
  if (BlockRunner* const active = BlockRunner::active()) active->watch(address, bytes, site);
}

void fence() {
  if (BlockRunner* const active = BlockRunner::active()) active->fence();
}

void acquire(const void* word) {
  if (BlockRunner* const active = BlockRunner::active()) active->acquire(word);
}

void record_fault(std::uint32_t word, CallSite site) { runner().record_fault(word, site); }

void reject_argument(const Call& call, const std::string& reason) {
  runner().fail({Misuse::bad_argument,
                 describe_thread(this_thread(), call.site) + ": in " + call.name + ", " + reason});
}

}  // namespace lockstep::detail::executor
