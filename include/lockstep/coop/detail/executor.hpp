// What the host twins of the primitives ask of the executor, which lives in liblockstep-coop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <lockstep/coop/call_site.hpp>
#include <lockstep/coop/launch_config.hpp>

namespace lockstep::detail {

/// The threads that must all make a call: a sub-group's, or a block's.
enum class Scope { lanes, block };

/// A collective as the kernel's author wrote it. Threads that meet must agree in every field.
struct Call {
  Scope scope;
  const char* name;
  CallSite site;
  const char* types = "";  ///< From type_names, where one line could hold two instantiations.
  int argument = 0;        ///< One that must be the same on all threads.
};

template <class... Types>
LOCKSTEP_DEVICE const char* type_names() {
#ifdef __CUDA_ARCH__
  return "";
#else
  return __PRETTY_FUNCTION__;
#endif
}

namespace executor {

struct BlockView {
  LaunchConfig config;
  int id = 0;
  int size = 0;
  std::byte* shared_memory = nullptr;
};

struct ThreadView {
  int id = 0;
  const BlockView* block = nullptr;
};

/// Run once for a meeting, on the `count` threads' contributions in thread order.
using Completion = void (*)(void* const* contributions, int count);

/// A `change` is a write that the executor infers from a watched byte.
enum class Access : std::uint8_t { read, write, change, atomic_load, atomic_store, atomic_update };

LOCKSTEP_VISIBLE void run(const OnHost& options, const LaunchConfig& config,
                          void (*thread_body)(const void*), const void* closure);

/// How many blocks keep the CPU threads busy, in a launch that has them all resident.
LOCKSTEP_VISIBLE int resident_blocks(const OnHost& options);

// Outside a kernel these do nothing. They are weak, so that host code which uses only atomics and
// fences needs no library.

/// Checks an access against the earlier ones, and remembers it.
[[gnu::weak]] LOCKSTEP_VISIBLE void track(Access access, const void* address, std::size_t bytes,
                                          CallSite site);

/// The same as a write, if the bytes have changed when the thread next calls the executor.
[[gnu::weak]] LOCKSTEP_VISIBLE void watch(const void* address, std::size_t bytes, CallSite site);

/// Later atomics pass on all that is ordered before this point.
[[gnu::weak]] LOCKSTEP_VISIBLE void fence();

/// Ends an atomic: the thread learns what the word passes on.
[[gnu::weak]] LOCKSTEP_VISIBLE void acquire(const void* word);

inline bool is_linked() { return &track != nullptr; }

/// Lives while an atomic is carried out.
class Atomic {
 public:
  template <class T>
  Atomic(Access access, const T* word, CallSite site) : word_(word) {
    if (is_linked()) track(access, word, sizeof(T), site);
  }
  ~Atomic() {
    if (is_linked()) acquire(word_);
  }
  Atomic(const Atomic&) = delete;
  Atomic& operator=(const Atomic&) = delete;

 private:
  const void* word_;
};

/// The kernel thread that is running. This and all below throw outside a kernel.
LOCKSTEP_VISIBLE const ThreadView& this_thread();

/// Waits for the other threads of `scope`, and orders their memory accesses.
LOCKSTEP_VISIBLE void barrier(Scope scope, const Call& call);

/// Waits for the other lanes and has `complete` run. It does not order memory accesses.
LOCKSTEP_VISIBLE void meet_lanes(const Call& call, void* contribution, Completion complete);

/// One tensor-core instruction of shape `rows` x 8 x `depth`, on this lane's fragments.
LOCKSTEP_VISIBLE void multiply_add(const Call& call, int rows, int depth, double* c,
                                   const double* a, const double* b);

/// Lets the block's other threads run, because what this one waits for has not happened yet.
LOCKSTEP_VISIBLE void poll_again(const Call& call, bool first_attempt);

/// This block's scratch for collectives of the given size.
LOCKSTEP_VISIBLE void* scratch(std::size_t bytes);

LOCKSTEP_VISIBLE void record_fault(std::uint32_t word, CallSite site);

[[noreturn]] LOCKSTEP_VISIBLE void reject_argument(const Call& call, const std::string& reason);

}  // namespace executor
}  // namespace lockstep::detail
