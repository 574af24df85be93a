// The tests' kernels, which are compiled both for the host and for Blackhole's cores.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lockstep/group.hpp>

namespace lockstep::test {

/// Each group has a matrix A, whose slices it shares, and each receiver multiplies that by a column
/// of its own. A member posts 1 when it starts, and one more after each slice.
struct SharedProduct {
  static constexpr int slice = 8;  ///< Of k.
  static constexpr int slices = 3;
  static constexpr int most_rows = 640;

  int rows;

  LOCKSTEP_DEVICE void operator()(group::Member& member, const double* a, const double* b,
                                  double* c) const {
    const int column = member.group() * member.shape().receivers() + member.rank();
    const auto request = [&](int at) {
      if (at >= slices) return;
      member.request(
          {a + (member.group() * slices + at) * rows * slice, b + (column * slices + at) * slice});
    };
    member.post(1);
    double chains[most_rows];
    for (int row = 0; row < rows; ++row) chains[row] = 0;
    for (int at = 0; at < member.stages() - 1; ++at) request(at);
    for (int at = 0; at < slices; ++at) {
      request(at + member.stages() - 1);
      if (!member.wait()) return;
      for (int entry = 0; entry < rows * slice && !member.is_feeder(); ++entry) {
        double& chain = chains[entry / slice];
        chain = lockstep::fma(member.tile<double>(0)[entry], member.tile<double>(1)[entry % slice],
                              chain);
      }
      member.post(at + 2);
    }
    for (int row = 0; row < rows && !member.is_feeder(); ++row) {
      member.store(c + column * rows + row, chains[row]);
    }
  }
};

/// Writes out the windows that each member gets: one shared along rows, and one along columns.
struct StoreWindows {
  static constexpr int rows = 3;
  static constexpr int columns = 8;

  LOCKSTEP_DEVICE void operator()(group::Member& member, const group::TileMap& map,
                                  float* out) const {
    member.request({{map, member.row() * 3 - 1, 4}, {map, 2, member.column() * 8 - 4}});
    if (!member.wait()) return;
    constexpr int size = rows * columns;
    for (int at = 0; at < 2 * size; ++at) {
      member.store(out + member.rank() * 2 * size + at, member.tile<float>(at / size)[at % size]);
    }
  }
};

/// Every operation for which the compiler calls a function on a core.
struct PlainArithmetic {
  static constexpr int results = 40;

  template <class T>
  LOCKSTEP_DEVICE static void in_type(T a, T b, double*& out) {
    const auto large = static_cast<std::int64_t>(a * T{1e15});
    const auto small = static_cast<std::int32_t>(b * T{1e6});
    const std::int64_t quotient = large / small;
    const T size = a < 0 ? -a : a;
    const T values[] = {a + b,
                        a - b,
                        a * b,
                        a / b,
                        lockstep::fma(a, b, a),
                        static_cast<T>(large),
                        static_cast<T>(static_cast<std::uint64_t>(large)),
                        static_cast<T>(small),
                        static_cast<T>(static_cast<std::uint32_t>(small)),
                        static_cast<T>(static_cast<std::uint32_t>(size * T{4e9})),
                        static_cast<T>(static_cast<std::uint64_t>(size * T{1.8e19})),
                        static_cast<T>(quotient),
                        static_cast<T>(large % (small + 1)),
                        static_cast<T>(static_cast<std::uint64_t>(large) % (1 + (small & 0xfff)))};
    for (const T value : values) *out++ = value;
    const T zero = a * 0;
    const T others[] = {a, b, zero * (b / zero)};  // The last is a NaN.
    for (const T other : others) {
      *out++ = (a < other) + 2 * (a <= other) + 4 * (a == other);
      *out++ = (a > other) + 2 * (a >= other) + 4 * (a != other) + 8 * __builtin_isnan(other);
    }
  }

  LOCKSTEP_DEVICE void operator()(group::Member& member, const double* in, double* out) const {
    struct Results {
      double values[results];
    } all{};
    double* next = all.values;
    const double a = member.load(in + 2 * block::id());
    const double b = member.load(in + 2 * block::id() + 1);
    in_type<double>(a, b, next);
    in_type<float>(static_cast<float>(a), static_cast<float>(b), next);
    member.store(reinterpret_cast<Results*>(out) + block::id(), all);
  }
};

enum class Fault {
  none,
  gives_up,
  spins,
  waits_unasked,
  follows_pointer,
  stores_astray,
  reads_askew
};

/// Member 1 of group 0 commits the fault, and the others take one tile and post 1.
struct Faulty {
  LOCKSTEP_DEVICE void operator()(group::Member& member, double* tile, Fault fault) const {
    if (member.group() != 0 || member.rank() != 1) fault = Fault::none;
    if (fault == Fault::gives_up) return member.give_up();
    for (volatile bool spins = fault == Fault::spins; spins;) continue;
    if (fault == Fault::follows_pointer) *static_cast<volatile double*>(tile) = 1;
    if (fault == Fault::stores_astray) member.store(block::shared_memory<double>(), 1);
    if (fault != Fault::waits_unasked) member.request(tile + (fault == Fault::reads_askew ? 2 : 0));
    if (member.wait()) member.post(1);
  }
};

struct TakesASize {
  LOCKSTEP_DEVICE void operator()(group::Member& /*member*/, std::size_t /*size*/) const {}
};

}  // namespace lockstep::test
