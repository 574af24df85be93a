#include "multigrid/schwarz_kernels.hpp"

#include <lockstep/detail/pass_arguments.hpp>

#include "operators/dispatch_side.hpp"
#include "operators/gpu/columns.hpp"
#include "operators/gpu/fragments.hpp"
#include "runtime/side.hpp"

namespace lockstep::internal {
namespace {

using namespace gpu;
using detail::load_constant;

/// A thread's column (i, j) of an element, on its way in and out.
template <int n, class T>
struct WeightedColumn {
  const SchwarzJob<T>& job;
  ColumnParts<n> parts;
  const ShortDouble* weights;

  LOCKSTEP_DEVICE WeightedColumn(const SchwarzJob<T>& given, std::int64_t element, int i, int j)
      : job(given),
        parts(job.parts, element, i, j),
        weights(job.weights + element * (n * n * n) + (i + n * j)) {}

  LOCKSTEP_DEVICE void read(double (&values)[n]) const {
    LOCKSTEP_UNROLL
    for (int k = 0; k < n; ++k) {
      const T less = job.product != nullptr ? load_constant(parts.node(job.product, k)) : T(0);
      values[k] = (load_constant(parts.node(job.in, k)) - less) * widen(weights[n * n * k]);
    }
  }

  /// All loads come before the first store, so that they are in flight together.
  LOCKSTEP_DEVICE void write(const double (&values)[n]) const {
    T sums[n];
    LOCKSTEP_UNROLL
    for (int k = 0; k < n; ++k) {
      const T* node = parts.node(job.out, k);
      const bool adds = job.add && node == parts.target(job.out, job.copies, k);
      sums[k] = (adds ? *node : T(-0.0)) +
                static_cast<T>(job.step * (values[k] * widen(weights[n * n * k])));
    }
    LOCKSTEP_UNROLL
    for (int k = 0; k < n; ++k) store(sums[k], parts.target(job.out, job.copies, k));
  }
};

/// Takes columns to their modes along t, divides, and takes them back. A mode's vector serves both
/// ways, as loading it costs more than using it.
template <int n, int count>
LOCKSTEP_DEVICE void solve_columns(const LocalProblem& problem, const LineModes& t,
                                   const double (&eigenvalues)[count], double (*values)[n]) {
  double sums[count][n] = {};
  const auto add_mode = [&](int mode) {
    double vector[n];
    LOCKSTEP_UNROLL
    for (int k = 0; k < n; ++k) {
      if constexpr (n % 2 == 0) {
        vector[k] = reinterpret_cast<const Pair*>(t.to_modes + mode * n)[k / 2].at[k % 2];
      } else {
        vector[k] = t.to_modes[mode * n + k];
      }
    }
    const double along_t = load<double>(t.eigenvalues + mode);
    LOCKSTEP_UNROLL
    for (int column = 0; column < count; ++column) {
      double amount = 0;
      LOCKSTEP_UNROLL
      for (int k = 0; k < n; ++k) amount = mul_add(vector[k], values[column][k], amount);
      amount = solve_mode(problem, eigenvalues[column], along_t, amount);
      LOCKSTEP_UNROLL
      for (int k = 0; k < n; ++k) sums[column][k] = mul_add(vector[k], amount, sums[column][k]);
    }
  };
  if constexpr (n <= 4 || count > 1) {
    LOCKSTEP_UNROLL
    for (int mode = 0; mode < n; ++mode) add_mode(mode);
  } else {
    for (int mode = 0; mode < forget(n); ++mode) add_mode(mode);
  }
  LOCKSTEP_UNROLL
  for (int point = 0; point < count * n; ++point) {
    values[point / n][point % n] = sums[point / n][point % n];
  }
}

/// Any order: each thread takes a whole line along each axis in turn, in shared memory.
template <int n, class T>
struct LinesKernel {
  static constexpr int elements_per_block = std::max(1, 128 / (n * n));
  static constexpr int max_threads = elements_per_block * n * n;
  static constexpr int min_blocks = n == 4 ? 8 : 0;
  static constexpr int row = n | 1;  // An odd length spreads the lines along r over the banks.
  static constexpr int plane = row * n;
  static constexpr std::size_t shared_bytes = sizeof(double) * elements_per_block * plane * n;

  SchwarzJob<T> job;

  LOCKSTEP_DEVICE void operator()() const {
    const int seat = block::thread_id() / (n * n);
    const int a = block::thread_id() % n;
    const int b = block::thread_id() / n % n;
    const std::int64_t slot = std::int64_t{block::id()} * elements_per_block + seat;
    const bool present = slot < job.batch.count;
    const std::int64_t element = job.batch.element(present ? slot : 0);
    const LocalProblem problem = job.problems[element];
    const LineModes r = job.modes(problem, 0);
    const LineModes s = job.modes(problem, 1);
    const LineModes t = job.modes(problem, 2);
    double* const cube = block::shared_memory<double>() + seat * plane * n;
    double* const along_r = cube + row * a + plane * b;
    double* const along_s = cube + a + plane * b;
    double* const along_t = cube + a + row * b;

    const WeightedColumn<n, T> column(job, element, a, b);
    double values[n];
    column.read(values);
    LOCKSTEP_UNROLL
    for (int k = 0; k < n; ++k) along_t[plane * k] = values[k];
    block::barrier();
    transform<1>(r.to_modes, along_r);
    block::barrier();
    transform<row>(s.to_modes, along_s);
    block::barrier();
    LOCKSTEP_UNROLL
    for (int k = 0; k < n; ++k) values[k] = along_t[plane * k];
    solve_columns(problem, t, {column_eigenvalue(problem, r.eigenvalues[a], s.eigenvalues[b])},
                  &values);
    LOCKSTEP_UNROLL
    for (int k = 0; k < n; ++k) along_t[plane * k] = values[k];
    block::barrier();
    transform<1>(r.to_points, along_r);
    block::barrier();
    transform<row>(s.to_points, along_s);
    block::barrier();
    LOCKSTEP_UNROLL
    for (int k = 0; k < n; ++k) values[k] = along_t[plane * k];
    if (present) column.write(values);
  }

  template <int stride>
  LOCKSTEP_DEVICE static void transform(const double* matrix, double* line) {
    double in[n];
    LOCKSTEP_UNROLL
    for (int l = 0; l < n; ++l) in[l] = line[stride * l];
    // Unrolled too, the high orders would take minutes to compile.
    for (int i = 0; i < (n <= 4 ? n : forget(n)); ++i) {
      double sum = 0;
      LOCKSTEP_UNROLL
      for (int l = 0; l < n; ++l) sum = mul_add(load<double>(matrix + i * n + l), in[l], sum);
      line[stride * i] = sum;
    }
  }
};

/// Order 7: one sub-group an element, with r and s on the tensor cores and t in registers.
template <class T>
struct TensorCoresKernel {
  static constexpr int n = tile_side;
  static constexpr int elements_per_block = 4;
  static constexpr int max_threads = elements_per_block * lane::width;
  static constexpr int min_blocks = 4;
  static constexpr std::size_t shared_bytes =
      elements_per_block * OperandCube::pairs * sizeof(Pair);

  SchwarzJob<T> job;

  LOCKSTEP_DEVICE void operator()() const {
    const std::int64_t slot = std::int64_t{block::id()} * elements_per_block + lane::subgroup_id();
    if (slot >= job.batch.count) return;
    const std::int64_t element = job.batch.element(slot);
    const LanePlace lane;
    const LocalProblem problem = job.problems[element];
    const LineModes r = job.modes(problem, 0);
    const LineModes s = job.modes(problem, 1);
    const LineModes t = job.modes(problem, 2);

    double values[2][n];
    LOCKSTEP_UNROLL
    for (int which = 0; which < 2; ++which) {
      WeightedColumn<n, T>(job, element, lane.i(which), lane.g).read(values[which]);
    }
    transform_planes(r.to_modes, s.to_modes, values);
    const auto eigenvalue_of = [&](int which) {
      return column_eigenvalue(problem, load<double>(r.eigenvalues + lane.i(which)),
                               load<double>(s.eigenvalues + lane.g));
    };
    solve_columns(problem, t, {eigenvalue_of(0), eigenvalue_of(1)}, values);
    lane::barrier<lane::full>();
    transform_planes(r.to_points, s.to_points, values);
    LOCKSTEP_UNROLL
    for (int which = 0; which < 2; ++which) {
      WeightedColumn<n, T>(job, element, lane.i(which), forget(lane.g)).write(values[which]);
    }
  }

  LOCKSTEP_DEVICE static void transform_planes(const double* along_r, const double* along_s,
                                               double (&values)[2][n]) {
    const LanePlace lane;
    const OperandCube cube{block::shared_memory<Pair>() + lane::subgroup_id() * OperandCube::pairs};
    const Pair r = matrix_fragment<Direction::forward>(along_r, lane, lane.operand_i());
    const Pair s = matrix_fragment<Direction::forward>(along_s, lane, lane.g);
    LOCKSTEP_UNROLL
    for (int k = 0; k < n; k += 2) {
      const Pair rows[2] = {{{values[0][k], values[1][k]}}, {{values[0][k + 1], values[1][k + 1]}}};
      Pair sums[2] = {};
      contract_r(r, rows, sums);
      cube.own(lane, k) = sums[0];
      cube.own(lane, k + 1) = sums[1];
    }
    lane::barrier<lane::full>();
    LOCKSTEP_UNROLL
    for (int k = 0; k < n; ++k) {
      Pair sums = {};
      multiply_tile(s, cube.right_operand(lane, k), sums);
      values[0][k] = sums.at[0];
      values[1][k] = sums.at[1];
    }
  }
};

template <class Kernel, class T>
void launch_kernel(const OnThisSide& on, const SchwarzJob<T>& job) {
  launch_over(on, job.batch.count, Kernel::elements_per_block, Kernel::shared_bytes, Kernel{job});
}

}  // namespace

template <class T>
void solve_local_problems(const gpu::OnThisSide& on, const SchwarzJob<T>& job) {
  if (job.n == tile_side && on.tensor_cores) return launch_kernel<TensorCoresKernel<T>>(on, job);
  if constexpr (std::is_same_v<T, float>) {
    launch_kernel<LinesKernel<default_side, T>>(on, job);
  } else {
    dispatch_side<3>(job.n, [&]<int n>(std::integral_constant<int, n> /*side*/) {
      launch_kernel<LinesKernel<n, T>>(on, job);
    });
  }
}

template void solve_local_problems(const gpu::OnThisSide&, const SchwarzJob<float>&);
template void solve_local_problems(const gpu::OnThisSide&, const SchwarzJob<double>&);

}  // namespace lockstep::internal
