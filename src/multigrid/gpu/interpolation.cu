#include "multigrid/interpolation.hpp"

#include <algorithm>

#include <lockstep/detail/pass_arguments.hpp>

#include "basis/basis.hpp"
#include "runtime/side.hpp"
#include "space/column_parts.hpp"

namespace lockstep::internal {
namespace {

/// An element has a thread for each of the finer order's columns, and each thread takes whole
/// lines. So all lanes want the same entry of the matrix, and get it from constant memory. Sides of
/// 0 are known only at run time.
template <int fixed_from, int fixed_to, class From, class To>
struct InterpolationKernel {
  static constexpr int most_from = fixed_from > 0 ? fixed_from : max_side;
  static constexpr int most_to = fixed_to > 0 ? fixed_to : max_side;
  static constexpr int most_side = std::max(most_from, most_to);
  static constexpr int elements_per_block = std::max(1, 128 / (most_side * most_side));
  static constexpr int max_threads = elements_per_block * most_side * most_side;

  Interpolation<From, To> job;
  double matrix[most_to * most_from] = {};

  LOCKSTEP_DEVICE int from() const { return fixed_from > 0 ? fixed_from : job.from.n; }
  LOCKSTEP_DEVICE int to() const { return fixed_to > 0 ? fixed_to : job.to.n; }
  LOCKSTEP_DEVICE int fine() const { return to() > from() ? to() : from(); }
  LOCKSTEP_DEVICE int coarse() const { return to() > from() ? from() : to(); }
  LOCKSTEP_DEVICE int threads() const { return elements_per_block * fine() * fine(); }
  /// Shared memory holds the planes of the coarser order, with the points of the finer.
  LOCKSTEP_DEVICE int row() const { return fine() | 1; }
  LOCKSTEP_DEVICE int plane() const { return row() * fine(); }
  std::size_t shared_bytes() const {
    return sizeof(double) * elements_per_block * plane() * coarse();
  }

  LOCKSTEP_DEVICE void operator()() const {
    const int seat = block::thread_id() / (fine() * fine());
    const int thread = block::thread_id() % (fine() * fine());
    const std::int64_t element = std::int64_t{block::id()} * elements_per_block + seat;
    const bool present = element < job.elements;
    double* const planes = block::shared_memory<double>() + seat * plane() * coarse();
    const bool rises = to() > from();

    double in[most_from];
    double out[most_to];
    if (present && thread < from() * from()) {
      read_column(element, thread % from(), thread / from(), in);
      if (!rises) multiply(in, out);
      spread(rises ? in : out, coarse(), column(planes, thread, from()), plane());
    }
    LOCKSTEP_UNROLL
    for (int sweep = 0; sweep < 2; ++sweep) {
      block::barrier();
      const bool is_along_r = (sweep == 0) == rises;
      const int across = is_along_r ? coarse() : fine();
      if (!present || thread >= across * coarse()) continue;
      double* line =
          planes + thread / across * plane() + thread % across * (is_along_r ? row() : 1);
      collect(line, is_along_r ? 1 : row(), from(), in);
      multiply(in, out);
      spread(out, to(), line, is_along_r ? 1 : row());
    }
    block::barrier();
    if (!present || thread >= to() * to()) return;
    collect(column(planes, thread, to()), plane(), coarse(), rises ? in : out);
    if (rises) multiply(in, out);
    write_column(element, thread % to(), thread / to(), out);
  }

 private:
  LOCKSTEP_DEVICE double* column(double* planes, int thread, int side) const {
    return planes + thread % side + thread / side * row();
  }

  LOCKSTEP_DEVICE static void collect(const double* line, int stride, int count, double* values) {
    LOCKSTEP_UNROLL
    for (int l = 0; l < count; ++l) values[l] = line[l * stride];
  }

  LOCKSTEP_DEVICE static void spread(const double* values, int count, double* line, int stride) {
    LOCKSTEP_UNROLL
    for (int l = 0; l < count; ++l) line[l * stride] = values[l];
  }

  LOCKSTEP_DEVICE void multiply(const double* in, double* out) const {
    LOCKSTEP_UNROLL
    for (int i = 0; i < to(); ++i) {
      double sum = 0;
      LOCKSTEP_UNROLL
      for (int l = 0; l < from(); ++l) sum = mul_add(matrix[i * from() + l], in[l], sum);
      out[i] = sum;
    }
  }

  LOCKSTEP_DEVICE void read_column(std::int64_t element, int i, int j, double* values) const {
    const ColumnParts<fixed_from> parts(job.from.parts, element, i, j, from());
    LOCKSTEP_UNROLL
    for (int k = 0; k < from(); ++k) {
      const bool counts = !job.from.owned_only || parts.owns(k);
      values[k] = counts ? detail::load_constant(parts.node(job.from.values, k)) : From(0);
    }
  }

  /// All loads come before the first store, so that they are in flight together.
  LOCKSTEP_DEVICE void write_column(std::int64_t element, int i, int j,
                                    const double* values) const {
    const ColumnParts<fixed_to> parts(job.to.parts, element, i, j, to());
    To before[most_to];
    std::uint32_t is_written[most_to];
    LOCKSTEP_UNROLL
    for (int k = 0; k < to(); ++k) {
      const bool adds = job.to.add_where != nullptr && parts.owns(k);
      before[k] = adds ? *parts.node(job.to.values, k) : To(-0.0);
      is_written[k] = adds ? detail::load_constant(parts.node(job.to.add_where, k))
                           : parts.owns(k) || job.to.copies != nullptr;
    }
    LOCKSTEP_UNROLL
    for (int k = 0; k < to(); ++k) {
      if (is_written[k] == 0) continue;
      *parts.target(job.to.values, job.to.copies, k) =
          before[k] + static_cast<To>(job.scale * values[k]);
    }
  }
};

template <int from, int to, class From, class To>
void launch_for_sides(const gpu::OnThisSide& on, const Interpolation<From, To>& job) {
  InterpolationKernel<from, to, From, To> kernel{job};
  std::copy_n(job.matrix, job.from.n * job.to.n, kernel.matrix);
  gpu::launch_over(on, job.elements, kernel.elements_per_block, kernel.shared_bytes(), kernel,
                   kernel.threads());
}

}  // namespace

template <class From, class To>
void interpolate(const gpu::OnThisSide& on, const Interpolation<From, To>& job) {
  if constexpr (std::is_same_v<From, float>) {
    launch_for_sides<8, 4>(on, job);
  } else if constexpr (std::is_same_v<To, float>) {
    launch_for_sides<4, 8>(on, job);
  } else {
    if (job.from.n == 8 && job.to.n == 4) return launch_for_sides<8, 4>(on, job);
    if (job.from.n == 4 && job.to.n == 8) return launch_for_sides<4, 8>(on, job);
    if (job.from.n == 4 && job.to.n == 2) return launch_for_sides<4, 2>(on, job);
    if (job.from.n == 2 && job.to.n == 4) return launch_for_sides<2, 4>(on, job);
    launch_for_sides<0, 0>(on, job);
  }
}

template void interpolate(const gpu::OnThisSide&, const Interpolation<double, double>&);
template void interpolate(const gpu::OnThisSide&, const Interpolation<float, double>&);
template void interpolate(const gpu::OnThisSide&, const Interpolation<double, float>&);

}  // namespace lockstep::internal
