// The chains of a piece of C wait in the work space, tile by tile, while k goes by in slices. Each
// slice of the factors is packed into panels in the order in which the register tile reads it.
#include "array/matmul/simd.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/matmul/simd.cpp"  // NOLINT(bugprone-suspicious-include)
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::array::backend::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <Real T>
struct Pieces {
  using Tag = hn::ScalableTag<T>;
  using Vector = hn::Vec<Tag>;
  static constexpr int lanes = hn::MaxLanes(Tag{});

  // The register tile: 24 of 32 registers, or 12 of 16.
  static constexpr int tile_rows = HWY_TARGET == HWY_AVX2 || lanes == 1 ? 4 : 8;
  static constexpr int tile_vectors = 3;
  static constexpr int tile_columns = tile_vectors * lanes;
  static constexpr int tile_size = tile_rows * tile_columns;
  static_assert(piece_granule<T> % tile_rows == 0 && piece_granule<T> % tile_columns == 0);

  /// The columns whose panels stay in the second-level cache while the rows go by.
  static constexpr int cached_columns =
      lanes * sizeof(T) == 64 ? 10 * piece_granule<T> : 4 * piece_granule<T>;

  HWY_INLINE static Vector fused(Vector a, Vector b, Vector c) {
#if HWY_NATIVE_FMA
    return hn::MulAdd(a, b, c);
#else
    const Tag d;
    HWY_ALIGN T values[3][lanes];
    hn::Store(a, d, values[0]);
    hn::Store(b, d, values[1]);
    hn::Store(c, d, values[2]);
    for (int at = 0; at < lanes; ++at) {
      values[2][at] = std::fma(values[0][at], values[1][at], values[2][at]);
    }
    return hn::Load(d, values[2]);
#endif
  }

  /// Packs `count` rows of a factor, from `first` on, into panels of `Width` rows that run along k.
  /// A last, short panel repeats a row; the chains that result are never stored.
  template <int Width>
  static void pack(const MatrixView<const T>& factor, int first, int count, std::int64_t first_k,
                   int depth, T* HWY_RESTRICT panels) {
    const int whole = count / Width * Width;
    if (factor.order == Order::column_major) {
      for (int k = 0; k < depth; ++k) {
        const T* const line = &factor(first, first_k + k);
        for (int row = 0; row < whole; row += Width) {
          hwy::CopyBytes<Width * sizeof(T)>(line + row, panels + row * depth + k * Width);
        }
      }
    }
    for (int row = factor.order == Order::column_major ? whole : 0; row < count; row += Width) {
      const std::int64_t k_step = factor.order == Order::row_major ? 1 : factor.leading_dimension;
      const T* rows[Width];
      for (int at = 0; at < Width; ++at) {
        rows[at] = &factor(first + std::min(row + at, count - 1), first_k);
      }
      T* panel = panels + row * depth;
      for (int k = 0; k < depth; ++k, panel += Width) {
        for (int at = 0; at < Width; ++at) panel[at] = rows[at][k * k_step];
      }
    }
  }

  /// Extends one tile's chains by `depth` products.
  HWY_NOINLINE static void extend(const T* left, const T* right, int depth, bool from_zero,
                                  T* tile) {
    const Tag d;
    Vector chains[tile_rows * tile_vectors];
#pragma GCC unroll 24
    for (int at = 0; at < tile_rows * tile_vectors; ++at) {
      chains[at] = from_zero ? hn::Zero(d) : hn::Load(d, tile + at * lanes);
    }
    for (int at = 0; at < tile_size; at += 64 / sizeof(T)) hwy::Prefetch(tile + tile_size + at);

#pragma GCC unroll 2
    for (int k = 0; k < depth; ++k, left += tile_rows, right += tile_columns) {
      Vector b[tile_vectors];
#pragma GCC unroll 3
      for (int j = 0; j < tile_vectors; ++j) b[j] = hn::Load(d, right + j * lanes);
#pragma GCC unroll 8
      for (int i = 0; i < tile_rows; ++i) {
        const Vector a = hn::Set(d, left[i]);
#pragma GCC unroll 3
        for (int j = 0; j < tile_vectors; ++j) {
          chains[i * tile_vectors + j] = fused(a, b[j], chains[i * tile_vectors + j]);
        }
      }
    }

#pragma GCC unroll 24
    for (int at = 0; at < tile_rows * tile_vectors; ++at)
      hn::Store(chains[at], d, tile + at * lanes);
  }

  /// Writes one tile of C.
  static void finish(const ProductOf<T>& piece, int first_row, int first_column, const T* tile) {
    const Tag d;
    const T alpha = piece.alpha;
    const T beta = piece.beta;
    const Vector nan = hn::Set(d, detail::from_bits<T>(detail::Format<T>::nan));
    const int rows = std::min<int>(tile_rows, piece.c.rows - first_row);
    const int columns = std::min<int>(tile_columns, piece.c.columns - first_column);
    for (int row = 0; row < rows; ++row, tile += tile_columns) {
      T* const c = &piece.c(first_row + row, first_column);
      int at = 0;
      for (; at + lanes <= columns; at += lanes) {
        const Vector kept =
            beta == 0 ? hn::Zero(d) : hn::Mul(hn::Set(d, beta), hn::LoadU(d, c + at));
        const Vector entry = fused(hn::Set(d, alpha), hn::Load(d, tile + at), kept);
        hn::StoreU(hn::IfThenElse(hn::Eq(entry, entry), entry, nan), d, c + at);
      }
      for (; at < columns; ++at) piece.finish(first_row + row, first_column + at, tile[at]);
    }
  }

  static void multiply_piece(const ProductOf<T>& piece, T* work_space) {
    const auto rows = static_cast<int>(piece.c.rows);
    const auto columns = static_cast<int>(piece.c.columns);
    const WorkSpace<T> parts(rows, columns, piece.depth());
    T* const left = work_space + parts.left;
    T* const right = work_space + parts.right;

    // A depth of 0 still takes one pass, which starts and finishes the chains.
    for (std::int64_t k = 0; k == 0 || k < piece.depth(); k += slice_depth) {
      const auto depth = static_cast<int>(std::min<std::int64_t>(slice_depth, piece.depth() - k));
      if (depth > 0) pack<tile_rows>(piece.left, 0, rows, k, depth, left);
      T* tile = work_space;
      for (int first = 0; first < columns; first += cached_columns) {
        const int count = std::min(cached_columns, columns - first);
        if (depth > 0) pack<tile_columns>(piece.right, first, count, k, depth, right);
        for (int row = 0; row < rows; row += tile_rows) {
          for (int column = 0; column < count; column += tile_columns, tile += tile_size) {
            extend(left + row * depth, right + column * depth, depth, k == 0, tile);
            if (k + depth == piece.depth()) finish(piece, row, first + column, tile);
          }
        }
      }
    }
  }
};

// Highway dispatches only to functions that are not templates.

void multiply_f32(const ProductOf<float>& piece, float* work_space) {
  Pieces<float>::multiply_piece(piece, work_space);
}
void multiply_f64(const ProductOf<double>& piece, double* work_space) {
  Pieces<double>::multiply_piece(piece, work_space);
}

}  // namespace lockstep::array::backend::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::array::backend::simd {

HWY_EXPORT(multiply_f32);
HWY_EXPORT(multiply_f64);

void multiply(const ProductOf<float>& piece, float* work_space) {
  HWY_DYNAMIC_DISPATCH(multiply_f32)(piece, work_space);
}
void multiply(const ProductOf<double>& piece, double* work_space) {
  HWY_DYNAMIC_DISPATCH(multiply_f64)(piece, work_space);
}

}  // namespace lockstep::array::backend::simd
#endif
