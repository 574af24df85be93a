// cdtp at order 7 with its operands brought by the copy engine, and all three contractions on the
// tensor cores. One block an element; 40 bytes a point, each moved once.
#include "operators/forms/cdtp.hpp"

#include <lockstep/coop/bulk_copy.hpp>

#include "operators/gpu/fragments.hpp"
#include "runtime/side.hpp"

namespace lockstep::internal {
namespace {

using namespace gpu;

constexpr int n = tile_side;
constexpr int cube = n * n * n;

/// Points in their natural order, as the copy engine leaves them.
struct Cube {
  Pair pairs[cube / 2];

  LOCKSTEP_DEVICE double at(int i, int j, int k) const { return pair(i / 2, j, k).at[i % 2]; }
  LOCKSTEP_DEVICE const Pair& pair(int t, int j, int k) const { return pairs[t + 4 * j + 32 * k]; }
  LOCKSTEP_DEVICE Pair& pair(int t, int j, int k) { return pairs[t + 4 * j + 32 * k]; }
};

struct Stage {
  Cube x;
  Cube factors[3];  ///< dr, ds and dt; then their products with W x.
  Cube result;
  TransactionBarrier arrivals[2];
};
static_assert(sizeof(Stage) <= 22032, "ten blocks must fit on a multiprocessor");

/// Each sub-group takes two planes for r and s, then two rows j for t. Results are in the plain
/// accumulator layout: lane (g, t) has i = 2 t and 2 t + 1.
template <Staging staging>
struct StagedCdtp {
  static constexpr int max_threads = 4 * lane::width;
  static constexpr int min_blocks = 10;

  StoredCofactors geometry;
  const double* in;
  Batch batch;
  QuadratureView tables;
  double* out;

  LOCKSTEP_DEVICE void operator()() const {
    Stage& stage = *block::shared_memory<Stage>();
    const Place place{block::id(), batch.element(block::id()), cube};
    if (block::thread_id() == 0) start_copies(stage, place);

    const LanePlace lane;
    const int first = 2 * lane::subgroup_id();
    Pair matrices[3];
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      matrices[axis] =
          matrix_fragment<Direction::transposed>(tables.derivative[axis], lane, lane.g);
    }
    const auto* weights = reinterpret_cast<const Cube*>(geometry.weights);
    const Pair w[2] = {weights->pair(lane.t, lane.g, first),
                       weights->pair(lane.t, lane.g, first + 1)};
    block::barrier();

    stage.arrivals[0].wait();
    weigh(stage, 0, w, lane, first);
    lane::barrier<lane::full>();
    Pair sums[2] = {};
    LOCKSTEP_UNROLL
    for (int k = first; k < first + 2; ++k) {
      // The 16-row instruction needs more registers than ten blocks leave a thread.
      const Cube& dr = stage.factors[0];
      multiply_tile({{dr.at(lane.t, lane.g, k), dr.at(lane.t + 4, lane.g, k)}}, matrices[0],
                    sums[k - first]);
    }

    if constexpr (staging == Staging::two_waits) stage.arrivals[1].wait();
    weigh(stage, 1, w, lane, first);
    weigh(stage, 2, w, lane, first);
    lane::barrier<lane::full>();
    LOCKSTEP_UNROLL
    for (int k = first; k < first + 2; ++k) {
      const Cube& ds = stage.factors[1];
      multiply_tile(matrices[1], {{ds.at(lane.g, lane.t, k), ds.at(lane.g, lane.t + 4, k)}},
                    sums[k - first]);
      stage.result.pair(lane.t, lane.g, k) = sums[k - first];
    }
    block::barrier();

    // Along t a row j is what a plane was along s.
    Cube& target = *reinterpret_cast<Cube*>(out + place.element * cube);
    LOCKSTEP_UNROLL
    for (int j = first; j < first + 2; ++j) {
      const Cube& dt = stage.factors[2];
      Pair sum = stage.result.pair(lane.t, j, lane.g);
      multiply_tile(matrices[2], {{dt.at(lane.g, j, lane.t), dt.at(lane.g, j, lane.t + 4)}}, sum);
      target.pair(lane.t, j, lane.g) = sum;
    }
  }

  LOCKSTEP_DEVICE void start_copies(Stage& stage, const Place& place) const {
    constexpr int barriers = staging == Staging::two_waits ? 2 : 1;
    LOCKSTEP_UNROLL
    for (int barrier = 0; barrier < barriers; ++barrier) {
      stage.arrivals[barrier].init(1);
      stage.arrivals[barrier].arrive(4 / barriers * sizeof(Cube));
    }
    bulk_copy(&stage.x, in + place.element * cube, sizeof(Cube), stage.arrivals[0]);
    LOCKSTEP_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      bulk_copy(&stage.factors[axis], geometry.cofactors[0][axis] + geometry.first_point(place),
                sizeof(Cube), stage.arrivals[axis == 0 ? 0 : barriers - 1]);
    }
  }

  LOCKSTEP_DEVICE static void weigh(Stage& stage, int axis, const Pair (&w)[2], LanePlace lane,
                                    int first) {
    LOCKSTEP_UNROLL
    for (int plane = 0; plane < 2; ++plane) {
      const Pair x = stage.x.pair(lane.t, lane.g, first + plane);
      Pair& factor = stage.factors[axis].pair(lane.t, lane.g, first + plane);
      factor = {{w[plane].at[0] * x.at[0] * factor.at[0], w[plane].at[1] * x.at[1] * factor.at[1]}};
    }
  }
};

bool has_copy_engine() {
#ifdef __CUDACC__
  return detail::device_attribute(cudaDevAttrComputeCapabilityMajor) >= 9;
#else
  return true;
#endif
}

}  // namespace

bool run_special(const OnThisSide& on, const FormJob<CdtpForm<StoredCofactors>>& job) {
  const auto& factors = job.form.geometry.cofactors[0];
  const double* const in = job.operands.values[0];
  double* const out = job.operands.out[0];
  const std::initializer_list<const double*> arrays{out, in, factors[0], factors[1], factors[2]};
  const auto is_aligned = [](const double* array) {
    return reinterpret_cast<std::uintptr_t>(array) % sizeof(Pair) == 0;
  };
  if (job.form.staging == Staging::none || job.side() != n || !on.tensor_cores ||
      job.operands.in_parts != nullptr || job.operands.out_parts != nullptr ||
      !std::ranges::all_of(arrays, is_aligned) || !has_copy_engine()) {
    return false;
  }
  const auto run = [&]<class Kernel>(std::type_identity<Kernel> /*kernel*/) {
    launch_over(on, job.batch.count, 1, sizeof(Stage),
                Kernel{job.form.geometry, in, job.batch, job.tables, out});
    return true;
  };
  return job.form.staging == Staging::one_wait
             ? run(std::type_identity<StagedCdtp<Staging::one_wait>>{})
             : run(std::type_identity<StagedCdtp<Staging::two_waits>>{});
}

}  // namespace lockstep::internal
