// Atomics on 32- and 64-bit integers in shared or global memory. Each returns the value it found,
// and orders no other access: see memory_fence. There are none for floating point, whose sums
// would depend on the order of arrival; Accumulator and ExactSum do that job.
#pragma once

#include <concepts>
#include <type_traits>

#include <lockstep/coop/detail/executor.hpp>

namespace lockstep {

template <class T>
concept AtomicInteger = std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8);

namespace detail {

/// CUDA overloads its atomics on these types, which are not always the <cstdint> ones.
template <class T>
using CudaUnsigned = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
template <class T>
using CudaOrdered =
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<CudaUnsigned<T>>, CudaUnsigned<T>>;

template <class T>
LOCKSTEP_DEVICE CudaUnsigned<T>* as_unsigned(T* address) {
  return reinterpret_cast<CudaUnsigned<T>*>(address);
}

template <class T, class Improves>
inline T replace_if(T* address, T value, Improves improves) {
  T found = __atomic_load_n(address, __ATOMIC_RELAXED);
  while (improves(found) && !__atomic_compare_exchange_n(address, &found, value, true,
                                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return found;
}

}  // namespace detail

template <AtomicInteger T>
LOCKSTEP_DEVICE T atomic_load(const T* address, [[maybe_unused]] CallSite site = CallSite::here()) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(address);
#else
  const detail::executor::Atomic tracked(detail::executor::Access::atomic_load, address, site);
  return __atomic_load_n(address, __ATOMIC_RELAXED);
#endif
}

template <AtomicInteger T>
LOCKSTEP_DEVICE void atomic_store(T* address, std::type_identity_t<T> value,
                                  [[maybe_unused]] CallSite site = CallSite::here()) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(address) = value;
#else
  const detail::executor::Atomic tracked(detail::executor::Access::atomic_store, address, site);
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
#endif
}

template <AtomicInteger T>
LOCKSTEP_DEVICE T atomic_add(T* address, std::type_identity_t<T> value,
                             [[maybe_unused]] CallSite site = CallSite::here()) {
#ifdef __CUDA_ARCH__
  return atomicAdd(detail::as_unsigned(address), value);
#else
  const detail::executor::Atomic tracked(detail::executor::Access::atomic_update, address, site);
  return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
#endif
}

template <AtomicInteger T>
LOCKSTEP_DEVICE T atomic_and(T* address, std::type_identity_t<T> value,
                             [[maybe_unused]] CallSite site = CallSite::here()) {
#ifdef __CUDA_ARCH__
  return atomicAnd(detail::as_unsigned(address), value);
#else
  const detail::executor::Atomic tracked(detail::executor::Access::atomic_update, address, site);
  return __atomic_fetch_and(address, value, __ATOMIC_RELAXED);
#endif
}

template <AtomicInteger T>
LOCKSTEP_DEVICE T atomic_or(T* address, std::type_identity_t<T> value,
                            [[maybe_unused]] CallSite site = CallSite::here()) {
#ifdef __CUDA_ARCH__
  return atomicOr(detail::as_unsigned(address), value);
#else
  const detail::executor::Atomic tracked(detail::executor::Access::atomic_update, address, site);
  return __atomic_fetch_or(address, value, __ATOMIC_RELAXED);
#endif
}

template <AtomicInteger T>
LOCKSTEP_DEVICE T atomic_xor(T* address, std::type_identity_t<T> value,
                             [[maybe_unused]] CallSite site = CallSite::here()) {
#ifdef __CUDA_ARCH__
  return atomicXor(detail::as_unsigned(address), value);
#else
  const detail::executor::Atomic tracked(detail::executor::Access::atomic_update, address, site);
  return __atomic_fetch_xor(address, value, __ATOMIC_RELAXED);
#endif
}

template <AtomicInteger T>
LOCKSTEP_DEVICE T atomic_exchange(T* address, std::type_identity_t<T> value,
                                  [[maybe_unused]] CallSite site = CallSite::here()) {
#ifdef __CUDA_ARCH__
  return atomicExch(detail::as_unsigned(address), value);
#else
  const detail::executor::Atomic tracked(detail::executor::Access::atomic_update, address, site);
  return __atomic_exchange_n(address, value, __ATOMIC_RELAXED);
#endif
}

template <AtomicInteger T>
LOCKSTEP_DEVICE T atomic_min(T* address, std::type_identity_t<T> value,
                             [[maybe_unused]] CallSite site = CallSite::here()) {
#ifdef __CUDA_ARCH__
  return atomicMin(reinterpret_cast<detail::CudaOrdered<T>*>(address), value);
#else
  const detail::executor::Atomic tracked(detail::executor::Access::atomic_update, address, site);
  return detail::replace_if(address, value, [value](T found) { return value < found; });
#endif
}

template <AtomicInteger T>
LOCKSTEP_DEVICE T atomic_max(T* address, std::type_identity_t<T> value,
                             [[maybe_unused]] CallSite site = CallSite::here()) {
#ifdef __CUDA_ARCH__
  return atomicMax(reinterpret_cast<detail::CudaOrdered<T>*>(address), value);
#else
  const detail::executor::Atomic tracked(detail::executor::Access::atomic_update, address, site);
  return detail::replace_if(address, value, [value](T found) { return value > found; });
#endif
}

/// Stores `desired` if it finds `expected`.
template <AtomicInteger T>
LOCKSTEP_DEVICE T atomic_compare_exchange(T* address, std::type_identity_t<T> expected,
                                          std::type_identity_t<T> desired,
                                          [[maybe_unused]] CallSite site = CallSite::here()) {
#ifdef __CUDA_ARCH__
  return atomicCAS(detail::as_unsigned(address), expected, desired);
#else
  const detail::executor::Atomic tracked(detail::executor::Access::atomic_update, address, site);
  return detail::replace_if(address, desired, [expected](T found) { return found == expected; });
#endif
}

}  // namespace lockstep
