// What a kernel of a group sees: its place, and the rendezvous by which tiles reach it.
#pragma once

#include <cstdint>
#include <type_traits>

#include <lockstep/coop/detail/invoke.hpp>

#ifdef LOCKSTEP_TENSIX
#include <lockstep/group/tensix/transport.hpp>
#else
#include <lockstep/coop/atomics.hpp>
#include <lockstep/coop/barrier.hpp>
#include <lockstep/group/detail/sides.hpp>
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#include <lockstep/group/detail/cluster_transport.cuh>
#else
#include <lockstep/group/detail/plain_transport.hpp>
#endif
#endif

namespace lockstep::group {

/// One block of a group. Every thread has its own, and all of them make the same calls of
/// `request`, `wait`, `post` and `give_up`, in the same order.
class Member {
 public:
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;

  LOCKSTEP_DEVICE int group() const { return seat_.group; }
  LOCKSTEP_DEVICE int rank() const { return seat_.rank; }
  LOCKSTEP_DEVICE int row() const { return rank() / shape().columns; }
  LOCKSTEP_DEVICE int column() const { return rank() % shape().columns; }
  LOCKSTEP_DEVICE const Shape& shape() const { return plan_.shape; }
  LOCKSTEP_DEVICE int stages() const { return plan_.stages; }

  /// A feeder makes the same calls as the others, but has no tiles to read.
  LOCKSTEP_DEVICE bool is_feeder() const { return rank() == shape().receivers(); }

  /// Asks for the next tile of each operand. Members that share one must name the same source. At
  /// most stages() requests may be open, and the one that makes it so many ends the present tiles.
  template <int Operands>
  LOCKSTEP_DEVICE void request(const Source (&sources)[Operands],
                               CallSite site = CallSite::here()) {
    const detail::Call call{detail::Scope::block, "Member::request", site};
    detail::expect(Operands == plan_.operands, call, "the sources must be one for each operand",
                   Operands);
    detail::expect(free_stages_ > 0 || gave_up_, call, "open requests must be at most the stages",
                   stages() + 1);
    if (--free_stages_ == 0) block::barrier(site);
    if (!gave_up_) transport_.request(sources, site);
  }

  LOCKSTEP_DEVICE void request(const Source& source, CallSite site = CallSite::here()) {
    const Source sources[] = {source};
    request(sources, site);
  }

  /// Waits for the oldest request, whose tiles replace the present ones. It is also a block
  /// barrier. False, on every thread, means that this member has given up.
  [[nodiscard]] LOCKSTEP_DEVICE bool wait(CallSite site = CallSite::here()) {
    const detail::Call call{detail::Scope::block, "Member::wait", site};
    detail::expect(free_stages_ < stages() || gave_up_, call, "open requests must be at least 1",
                   0);
    if (gave_up_ || !transport_.wait(awaited_, site)) {
      gave_up_ = true;
      return false;
    }
    present_ = awaited_.offset;
    awaited_.advance(plan_);
    ++free_stages_;
    return true;
  }

  /// The operand's present tile.
  template <class T>
  LOCKSTEP_DEVICE const T* tile(int operand = 0, CallSite site = CallSite::here()) const {
    const detail::Call call{detail::Scope::block, "Member::tile", site};
    detail::expect(awaited_.tiles > 0, call, "the finished waits must be at least 1", 0);
    detail::expect(free_stages_ > 0, call, "open requests must be fewer than the stages", stages());
    return reinterpret_cast<const T*>(transport_.memory() + plan_.layouts[operand].operand +
                                      present_);
  }

  // Main memory, for one thread and one value. Blackhole's cores cannot follow a pointer to it; on
  // the other sides these do just that.

  template <class T>
  LOCKSTEP_DEVICE T load(const T* source, [[maybe_unused]] CallSite site = CallSite::here()) const {
#ifdef LOCKSTEP_TENSIX
    return tensix::dram::load(source, {detail::Scope::block, "Member::load", site});
#else
    return *source;
#endif
  }

  template <class T>
  LOCKSTEP_DEVICE void store(T* target, const std::type_identity_t<T>& value,
                             [[maybe_unused]] CallSite site = CallSite::here()) const {
#ifdef LOCKSTEP_TENSIX
    tensix::dram::store(target, value, {detail::Scope::block, "Member::store", site});
#else
    *target = value;
#endif
  }

  /// Tells the host that this member has finished item `sequence`, counted from 1, and makes what
  /// its threads wrote visible there. Does nothing without slots, or after giving up.
  LOCKSTEP_DEVICE void post(std::uint32_t sequence, CallSite site = CallSite::here()) {
    const detail::Call call{detail::Scope::block, "Member::post", site};
    detail::expect(sequence > 0, call, "the sequence number must be at least 1", 0);
#ifdef LOCKSTEP_TENSIX
    if (!has_given_up()) tensix::report().sequence = sequence;
#else
    block::barrier(site);
    if (block::thread_id() != 0 || plan_.slots == nullptr || has_given_up()) return;
#ifdef __CUDA_ARCH__
    __threadfence_system();
#else
    memory_fence();
#endif
    atomic_store(plan_.slots + std::int64_t{group()} * shape().members() + rank(),
                 make_slot(plan_.token, sequence));
#endif
  }

  /// Leaves the work unfinished and the slot as it is; the kernel should return. Members that
  /// depend on this one give up too.
  LOCKSTEP_DEVICE void give_up() { gave_up_ = true; }

  /// For `launch`: one thread's whole life as a member. Thread 0 returns whether it gave up.
  template <class Kernel, class... Args>
  LOCKSTEP_DEVICE static bool run(const detail::Plan& plan, const detail::Seat& seat,
                                  const Kernel& kernel, const Args&... args) {
    Member member(plan, seat);
    member.transport_.open();
    lockstep::detail::invoke(kernel, member, args...);
    member.transport_.close(member.awaited_, member.has_given_up());
    return member.has_given_up();
  }

 private:
#if defined(LOCKSTEP_TENSIX)
  using Transport = tensix::Transport;
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  using Transport = detail::ClusterTransport;
#else
  using Transport = detail::PlainTransport;
#endif

  LOCKSTEP_DEVICE Member(const detail::Plan& plan, const detail::Seat& seat)
      : plan_(plan), seat_(seat), transport_(plan, seat), free_stages_(plan.stages) {}

  /// Until the next wait, only thread 0 knows of a request that expired.
  LOCKSTEP_DEVICE bool has_given_up() const { return gave_up_ || transport_.request_expired(); }

  const detail::Plan& plan_;
  detail::Seat seat_;
  Transport transport_;
  int free_stages_;  ///< Those with no open request. The last of them holds the present tiles.
  detail::Cursor awaited_;
  std::uint32_t present_ = 0;
  bool gave_up_ = false;
};

}  // namespace lockstep::group
