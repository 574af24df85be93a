// The matrix product on the CPU: C is cut into pieces, and each is one thread's from start to end.
#include <atomic>
#include <new>

#include <hwy/aligned_allocator.h>

#include "array/arguments.hpp"
#include "array/matmul/simd.hpp"

namespace lockstep::array {
namespace {

using namespace backend;

/// One side of C, cut evenly.
struct Cut {
  std::int64_t size;
  std::int64_t wanted;
  int granule;

  std::int64_t length() const { return pieces_of(pieces_of(size, wanted), granule) * granule; }
  std::int64_t count() const { return pieces_of(size, length()); }
};

/// Large pieces pack the factors less often, so they shrink only until the threads are evenly busy.
void cut_for_threads(Cut& down, Cut& across, std::int64_t members, int threads) {
  const auto evenly_busy = [&] {
    const std::int64_t pieces = members * down.count() * across.count();
    return 10 * pieces >= 9 * pieces_of(pieces, threads) * threads;
  };
  while (!evenly_busy()) {
    Cut& longer = down.length() >= across.length() ? down : across;
    if (longer.length() <= 2 * longer.granule) return;
    ++longer.wanted;
  }
}

template <class T>
MatrixView<T> rows_of(MatrixView<T> matrix, std::int64_t first, std::int64_t count) {
  if (matrix.columns > 0) matrix.data = &matrix(first, 0);
  matrix.rows = std::min(count, matrix.rows - first);
  return matrix;
}

template <Real T>
void multiply_in_pieces(const OnHost& host, const ProductOf<T>& product) {
  constexpr int granule = simd::piece_granule<T>;
  constexpr std::int64_t longest_piece = 528;
  constexpr double products_worth_a_thread = 1 << 19;
  const MatrixView<T>& c = product.c;
  const std::int64_t members = product.options.batch.count;
  const double products = static_cast<double>(members) * c.rows * c.columns * (product.depth() + 1);
  const int wanted_threads =
      threads_for(host, static_cast<int>(std::min(products / products_worth_a_thread, 1e6)));
  if (product.empty()) return;

  Cut down{c.rows, pieces_of(c.rows, longest_piece), granule};
  Cut across{c.columns, pieces_of(c.columns, longest_piece), granule};
  cut_for_threads(down, across, members, wanted_threads);
  const std::int64_t pieces = down.count() * across.count();
  const auto threads = static_cast<int>(std::min<std::int64_t>(wanted_threads, members * pieces));
  const std::int64_t share =
      simd::WorkSpace<T>(down.length(), across.length(), product.depth()).size;
  const auto work_space = hwy::AllocateAligned<T>(share * threads);
  if (!work_space) throw std::bad_alloc();

  const auto multiply = [&](std::int64_t index, int thread) {
    const std::int64_t row = index % pieces / across.count() * down.length();
    const std::int64_t column = index % across.count() * across.length();
    ProductOf<T> piece = product.member(index / pieces);
    piece.left = rows_of(piece.left, row, down.length());
    piece.right = rows_of(piece.right, column, across.length());
    piece.c = rows_of(rows_of(piece.c, row, down.length()).transposed(), column, across.length())
                  .transposed();
    simd::multiply(piece, work_space.get() + thread * share);
  };
  std::atomic<std::int64_t> begun = 0;
  internal::run_on_threads(threads, [&](int thread) {
    for (auto index = begun++; index < members * pieces; index = begun++) multiply(index, thread);
  });
}

}  // namespace

void matmul(const OnHost& host, MatrixView<const double> a, MatrixView<const double> b,
            MatrixView<double> c, const MatmulOptions& options) {
  multiply_in_pieces(host, make_product(a, b, c, options));
}

void matmul(const OnHost& host, MatrixView<const float> a, MatrixView<const float> b,
            MatrixView<float> c, const MatmulOptions& options) {
  multiply_in_pieces(host, make_product(a, b, c, options));
}

}  // namespace lockstep::array
