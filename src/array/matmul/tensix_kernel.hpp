// The matrix product on Blackhole's cores. As in kernel.hpp, each member computes one tile of C, a
// slice of k at a time; its row shares the slices of A, and its column those of B. But a member is
// one thread, and each multiply-add takes it hundreds of integer instructions.
#pragma once

#include <lockstep/group.hpp>

namespace lockstep::array::backend {

template <class T>
struct TensixMatmul {
  static constexpr int side = 8;    ///< Of a member's tile of C.
  static constexpr int slice = 32;  ///< Of k.

  int rows;
  int columns;
  int depth;
  int groups_across;
  T alpha;
  T beta;

  /// Both factors have k along their rows, and C's rows lie back to back.
  LOCKSTEP_DEVICE void operator()(group::Member& member, const group::TileMap& left,
                                  const group::TileMap& right, T* c) const {
    const group::Shape& shape = member.shape();
    const int top = (member.group() / groups_across * shape.rows + member.row()) * side;
    const int first = (member.group() % groups_across * shape.columns + member.column()) * side;
    const auto for_each_entry = [&](auto visit) {
      for (int i = 0; i < side && top + i < rows; ++i) {
        for (int j = 0; j < side && first + j < columns; ++j) visit(i, j);
      }
    };

    T chains[side][side] = {};
    for (int start = 0; start < depth; start += slice) {
      member.request({{left, top, start}, {right, first, start}});
      if (!member.wait()) return;
      const T* const a = member.tile<T>(0);
      const T* const b = member.tile<T>(1);
      // A last, short slice's filling of zeros would turn a chain of -0 into +0.
      const int terms = depth - start < slice ? depth - start : slice;
      for_each_entry([&](int i, int j) {
        for (int k = 0; k < terms; ++k) {
          chains[i][j] = any_nan::fma(a[i * slice + k], b[j * slice + k], chains[i][j]);
        }
      });
    }

    for_each_entry([&](int i, int j) {
      T* const entry = c + (top + i) * columns + first + j;
      const T kept = beta == 0 ? T{0} : any_nan::mul(beta, member.load(entry));
      member.store(entry, lockstep::fma(alpha, chains[i][j], kept));
    });
  }
};

}  // namespace lockstep::array::backend
