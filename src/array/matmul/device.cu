// The matrix product on the GPU: checks, the choice of tiles, and copies of misaligned factors.
#include <optional>

#include "array/matmul/launch.hpp"
#include "array/matmul/plain_kernels.hpp"
#include "array/stream_gpu.hpp"
#include "runtime/stream_scratch.hpp"
#include "runtime/tensor_core_check.hpp"

namespace lockstep::array {
namespace {

using namespace backend;

struct CopyLines {
  static constexpr int max_threads = 256;
  static constexpr int entries_per_block = 4 * max_threads;

  LOCKSTEP_DEVICE void operator()(MatrixView<const double> from, MatrixView<double> to) const {
    const std::int64_t first = std::int64_t{block::id()} * entries_per_block + block::thread_id();
    LOCKSTEP_UNROLL
    for (int step = 0; step < entries_per_block; step += max_threads) {
      const std::int64_t line = (first + step) / from.columns;
      const std::int64_t at = (first + step) % from.columns;
      if (line >= from.rows) return;
      to.data[line * to.leading_dimension + at] = from.data[line * from.leading_dimension + at];
    }
  }
};

/// The copy engine needs lines that start at multiples of 16 bytes. A factor that has none is
/// copied first, which costs little beside a product that reads it many times.
class AlignedFactor {
 public:
  AlignedFactor(MatrixView<const double> matrix, Stream stream) : view_(matrix) {
    const auto address = reinterpret_cast<std::uintptr_t>(matrix.data);
    if (matrix.columns == 0 || (address % 16 == 0 && matrix.leading_dimension % 2 == 0)) return;
    const MatrixView<const double> from = as_stored(matrix);
    const std::int64_t pitch = pieces_of(from.columns, 2) * 2;
    auto* const copy = scratch_.emplace(from.rows * pitch * sizeof(double), stream).as<double>();
    launch(on_device,
           {.blocks = pieces_of(from.rows * from.columns, CopyLines::entries_per_block),
            .threads = CopyLines::max_threads,
            .stream = stream},
           CopyLines{}, from, row_major(copy, from.rows, from.columns, pitch));
    view_.data = copy;
    view_.leading_dimension = pitch;
  }

  MatrixView<const double> view() const { return view_; }

 private:
  MatrixView<const double> view_;
  std::optional<internal::StreamScratch> scratch_;
};

/// Large tiles run a tenth faster, but leave more multiprocessors idle at the end.
bool large_tiles_win(const Product& product) {
  const int multiprocessors = StreamGpu::multiprocessors();
  const auto entries_of_busiest = [&](const Tiling& tiling) {
    const std::int64_t tiles =
        pieces_of(product.c.rows, tiling.rows) * pieces_of(product.c.columns, tiling.columns);
    return static_cast<double>(pieces_of(tiles, multiprocessors)) * tiling.rows * tiling.columns;
  };
  return entries_of_busiest(large_tiles) < 1.1 * entries_of_busiest(small_tiles);
}

template <Real T>
void check_for_gpu(const ProductOf<T>& product, const T* a, const T* b) {
  check_sizes_for_groups(product);
  StreamGpu::check_reachable(product.c.data, "C");
  if (product.depth() == 0) return;
  StreamGpu::check_reachable(a, "A");
  StreamGpu::check_reachable(b, "B");
}

void multiply_in_groups(OnDevice device, Product product) {
  const MatmulOptions& options = product.options;
  const bool tensor_cores = options.tensor_cores && internal::tensor_cores_chain_exactly(device);

  const AlignedFactor left(product.left, options.stream);
  const AlignedFactor right(product.right, options.stream);
  product.left = left.view();
  product.right = right.view();

  // On the H100 own reads are faster than multicasts, as its L2 cache already shares the tiles.
  const group::Shape shape{std::max(1, product.options.group_rows),
                           std::max(1, product.options.group_columns)};
  constexpr int large_tiles_bytes = 216 << 10;
  if (detail::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) < large_tiles_bytes) {
    launch_matmul<compact_tiles>(device, product, shape, tensor_cores);
  } else if (large_tiles_win(product)) {
    launch_matmul<large_tiles>(device, product, shape, tensor_cores);
  } else {
    launch_matmul<small_tiles>(device, product, shape, tensor_cores);
  }
}

}  // namespace

void matmul(OnDevice device, MatrixView<const double> a, MatrixView<const double> b,
            MatrixView<double> c, const MatmulOptions& options) {
  constexpr double products_worth_a_launch = 1 << 27;
  const Product product = make_product(a, b, c, options);
  if (product.empty()) return;
  check_for_gpu(product, a.data, b.data);
  if (options.batch.count > 1 &&
      static_cast<double>(c.rows) * c.columns * a.columns < products_worth_a_launch) {
    StreamGpu gpu(options.stream);
    return launch_plain_product(gpu, product);
  }
  for (std::int64_t index = 0; index < options.batch.count; ++index) {
    multiply_in_groups(device, product.member(index));
  }
}

void matmul(OnDevice /*device*/, MatrixView<const float> a, MatrixView<const float> b,
            MatrixView<float> c, const MatmulOptions& options) {
  const ProductOf<float> product = make_product(a, b, c, options);
  if (product.empty()) return;
  check_for_gpu(product, a.data, b.data);
  StreamGpu gpu(options.stream);
  launch_plain_product(gpu, product);
}

}  // namespace lockstep::array
