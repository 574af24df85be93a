// What lets one kernel source compile for the GPU and for the host executor.
#pragma once

#if __cplusplus < 202002L
#error "Lockstep needs C++20: compile with -std=c++20"
#endif

#include <lockstep/coop/detail/host_calls.h>

/// Marks a function that kernels may call, on either side.
#if defined(__CUDA_ARCH__)
#define LOCKSTEP_DEVICE __host__ __device__ __forceinline__
#elif defined(__CUDACC__)
#define LOCKSTEP_DEVICE __host__ __device__ inline
#else
#define LOCKSTEP_DEVICE inline
#endif

#ifdef __CUDA_ARCH__
/// Unrolls the loop that follows on the GPU, where it keeps arrays in registers.
#define LOCKSTEP_UNROLL _Pragma("unroll")
#define LOCKSTEP_PRAGMA(words) _Pragma(#words)
/// The same by a factor; 1 keeps the loop as it is.
#define LOCKSTEP_UNROLL_BY(factor) LOCKSTEP_PRAGMA(unroll factor)
#else
#define LOCKSTEP_UNROLL
#define LOCKSTEP_UNROLL_BY(factor)
#endif

/// With --expt-relaxed-constexpr, a constexpr function may call a host function, as std::popcount
/// does. nvcc then drops code without so much as a warning, so kernels refuse the flag.
#if defined(__CUDACC_RELAXED_CONSTEXPR__) && !defined(LOCKSTEP_ALLOW_RELAXED_CONSTEXPR)
#define LOCKSTEP_REFUSE_RELAXED_CONSTEXPR(dependent_false)                                         \
  static_assert(dependent_false,                                                                   \
                "with --expt-relaxed-constexpr, nvcc silently drops GPU code that reaches a host " \
                "function, as std::popcount does. Remove the flag, or check your kernels and "     \
                "define LOCKSTEP_ALLOW_RELAXED_CONSTEXPR")
#else
#define LOCKSTEP_REFUSE_RELAXED_CONSTEXPR(dependent_false) static_assert(true)
#endif

/// Marks what must exist once in a process, even if the caller hides symbols by default.
#define LOCKSTEP_VISIBLE __attribute__((visibility("default")))
