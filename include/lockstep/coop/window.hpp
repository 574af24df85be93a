// Typed, bounds-checked views of shared and global memory.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <lockstep/coop/atomics.hpp>
#include <lockstep/coop/detail/device_modules.hpp>
#include <lockstep/coop/detail/instructions.hpp>
#include <lockstep/coop/errors.hpp>

namespace lockstep {
namespace detail {

/// An index that knows its line, as operator[] cannot have a defaulted parameter.
template <class Size>
struct IndexAt {
  template <std::convertible_to<Size> Index>
  LOCKSTEP_DEVICE IndexAt(const Index& index, CallSite where = CallSite::here())
      : value(static_cast<Size>(index)), site(where) {}

  Size value;
  CallSite site;
};

}  // namespace detail

namespace block {

/// Order is the caller's job: write, barrier, read. The executor reports accesses that race, and
/// checked reads of shared memory that was never written.
template <class T, class Size = int>
class Window {
  static_assert(std::is_trivially_copyable_v<T>, "a window's elements must be trivially copyable");
  using Value = std::remove_const_t<T>;

 public:
  /// Faults go to `fault`, a word that the caller has zeroed, or else become a FaultError. Only
  /// the first is kept.
  LOCKSTEP_DEVICE Window(T* data, std::type_identity_t<Size> size, std::uint32_t* fault = nullptr)
      : data_(data), size_(size > 0 ? size : 0), fault_(fault) {}

  /// Out of range, it records a fault and gives zero.
  template <std::integral Index>
  LOCKSTEP_DEVICE Value read(Index index, CallSite site = CallSite::here()) const {
    return admit(detail::executor::Access::read, index, site) ? data_[index] : zero();
  }

  /// Out of range, it records a fault and writes nothing.
  template <std::integral Index>
  LOCKSTEP_DEVICE void write(Index index, const Value& value,
                             CallSite site = CallSite::here()) const {
    if (admit(detail::executor::Access::write, index, site)) data_[index] = value;
  }

  /// The range is not checked. The executor counts it as a write if the element then changes.
  LOCKSTEP_DEVICE T& operator[](detail::IndexAt<Size> index) const {
#ifndef __CUDA_ARCH__
    if (detail::executor::is_linked() && !std::is_const_v<T> && index.value >= 0 &&
        index.value < size_) {
      detail::executor::watch(data_ + index.value, sizeof(T), index.site);
    }
#endif
    return data_[index.value];
  }

  LOCKSTEP_DEVICE T* data() const { return data_; }
  LOCKSTEP_DEVICE Size size() const { return size_; }

 private:
  /// T{} would give a struct's default values, and need a default constructor.
  LOCKSTEP_DEVICE static Value zero() {
    if constexpr (std::is_scalar_v<T>) {
      return Value{};
    } else {
      struct Bytes {
        unsigned char bytes[sizeof(T)];
      };
      return __builtin_bit_cast(Value, Bytes{});
    }
  }

  template <class Index>
  LOCKSTEP_DEVICE bool admit(detail::executor::Access access, Index index, CallSite site) const {
    if (static_cast<std::uint64_t>(index) >= static_cast<std::uint64_t>(size_)) {
      const bool reading = access == detail::executor::Access::read;
      const auto code = reading ? FaultCode::read_out_of_range : FaultCode::write_out_of_range;
      record(fault_word(code, static_cast<std::uint32_t>(index)), site);
      return false;
    }
#ifndef __CUDA_ARCH__
    if (detail::executor::is_linked())
      detail::executor::track(access, data_ + index, sizeof(T), site);
#endif
    return true;
  }

  LOCKSTEP_DEVICE void record(std::uint32_t word, [[maybe_unused]] CallSite site) const {
    if (fault_ != nullptr) {
      atomic_compare_exchange(fault_, 0, word, site);
      return;
    }
#ifdef __CUDA_ARCH__
    atomic_compare_exchange(&detail::module_fault_word, 0, word);
#else
    detail::executor::record_fault(word, site);
#endif
  }

  T* data_;
  Size size_;
  std::uint32_t* fault_;
};

/// `count` elements of the launch's shared memory, from `byte_offset` on. The executor refuses a
/// window that is misaligned or does not fit; a GPU makes it empty, so that every access faults.
template <class T>
LOCKSTEP_DEVICE Window<T> window(int count, std::size_t byte_offset = 0,
                                 std::uint32_t* fault = nullptr, CallSite site = CallSite::here()) {
  const detail::Call call{detail::Scope::block, "block::window", site};
  const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
  const std::size_t end = byte_offset + bytes;
  const bool aligned = byte_offset % alignof(T) == 0;
  const bool fits = byte_offset <= shared_bytes() && bytes <= shared_bytes() - byte_offset;
  detail::expect(count >= 0, call, "the count must be at least 0", count);
  detail::expect(aligned, call, "the offset must be a multiple of the type's alignment",
                 static_cast<long long>(byte_offset));
  detail::expect(fits, call, "the window must end within the launch's shared_bytes",
                 static_cast<long long>(end));
  return {reinterpret_cast<T*>(shared_memory<unsigned char>() + byte_offset),
          aligned && fits ? count : 0, fault};
}

}  // namespace block

namespace grid {

template <class T>
using Window = block::Window<T, std::int64_t>;

/// `count` elements of global memory.
template <class T>
LOCKSTEP_DEVICE Window<T> window(T* data, std::int64_t count, std::uint32_t* fault = nullptr) {
  return {data, count, fault};
}

}  // namespace grid
}  // namespace lockstep
