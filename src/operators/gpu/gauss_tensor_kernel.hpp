// Forms on Gauss points with one gradient, on the fp64 tensor cores at order 7, in any layout.
//
// A block takes one element, in three phases with shared memory between them. Its sub-groups take
//   1. an input each along t, to 12 planes;
//   2. a plane each, for all inputs: along s and r, through the form, and back along r;
//   3. an output each, back along s and t.
//
// Traffic in bytes an element: 2744 read for each input, 4096 written for each output, 216 of
// parts, and 192 (affine, trilinear) or 124416 (curved) of geometry.
#pragma once

#include "operators/gpu/gauss_fragments.hpp"
#include "operators/gpu/plane_kernel.hpp"

namespace lockstep::internal::gpu {

template <class F, int subgroups, int resident_blocks>
struct GaussTensorKernel : AnyLayoutArguments<tile_side, F> {
  using AnyLayoutArguments<tile_side, F>::AnyLayoutArguments;
  using Inputs = GaussInputs<F>;

  static constexpr int n = tile_side;
  static constexpr int m = gauss_tile_side;
  static constexpr int max_threads = subgroups * lane::width;
  static constexpr int min_blocks = resident_blocks;
  static constexpr std::size_t shared_bytes =
      (Inputs::count + Inputs::differentiated) * m * n * n * sizeof(double);

  LOCKSTEP_DEVICE void operator()() const {
    const Seat seat{{}, {block::shared_memory<Pair>()}};
    const int first = lane::subgroup_id();
    prefetch_geometry(first);
    for (int input = first; input < Inputs::count; input += subgroups) spread(seat, input);
    block::barrier();
    for (int c = first; c < m; c += subgroups) {
      if (c + subgroups < m) prefetch_geometry(c + subgroups);
      transform(seat, c);
    }
    block::barrier();
    for (int output = first; output < F::components; output += subgroups) finish(seat, output);
  }

 private:
  using Matrix = GaussFragments::Matrix;

  struct Seat {
    LanePlace lane;
    OperandCube planes;

    LOCKSTEP_DEVICE Pair& own(int plane) const { return planes.own(lane, plane); }
  };

  /// Where an input's values at plane c are. Its slopes along t come next, if it is differentiated;
  /// later those two planes take the 16 rows of its result.
  LOCKSTEP_DEVICE static int plane_of(int input, int c) {
    return input < Inputs::differentiated ? 2 * (input * m + c)
                                          : (Inputs::differentiated + input) * m + c;
  }

  /// There are too few registers to load a plane's stored factors ahead of their use.
  LOCKSTEP_DEVICE void prefetch_geometry([[maybe_unused]] int c) const {
    if constexpr (F::Geometry::stored) {
      constexpr int line = 16;
      const auto& geometry = this->form.geometry;
      const int point = line * lane::id();
      if (point >= m * m) return;
      const std::int64_t index = geometry.first_point({this->slot(), 0, 0}) + c * m * m + point;
      LOCKSTEP_UNROLL
      for (int array = 0; array < 9; ++array)
        prefetch(geometry.cofactors[array / 3][array % 3] + index);
    }
  }

  LOCKSTEP_DEVICE void spread(const Seat& seat, int input) const {
    const auto* array = Inputs::array(this->operands, input);
    Pair u[n];
    LOCKSTEP_UNROLL
    for (int which = 0; which < 2; ++which) {
      const auto in =
          this->places(this->operands.in_parts, seat.lane.operand_i(), seat.lane.i(which));
      LOCKSTEP_UNROLL
      for (int k = 0; k < n; ++k) u[k].at[which] = load<double>(in.node(array, k));
    }
    const auto along_t = [&](const double* matrix, int offset) {
      LOCKSTEP_UNROLL
      for (int c = 0; c < m; ++c) {
        Pair sums{};
        LOCKSTEP_UNROLL
        for (int k = 0; k < n; ++k) add_multiple(sums, load<double>(matrix + c * n + k), u[k]);
        seat.own(plane_of(input, c) + offset) = sums;
      }
    };
    along_t(this->tables.values, 0);
    if (input < Inputs::differentiated) along_t(this->tables.derivative[0], 1);
  }

  LOCKSTEP_DEVICE static void add_multiple(Pair& sums, double factor, const Pair& values) {
    sums = {{mul_add(factor, values.at[0], sums.at[0]), mul_add(factor, values.at[1], sums.at[1])}};
  }

  /// Loaded afresh at each use, so that the geometry in between has the registers.
  LOCKSTEP_DEVICE GaussFragments load_fragments(LanePlace lane) const {
    return {this->tables, {forget(lane.g), lane.t}};
  }

  /// Calls `work(point, site)` for a lane's points of plane c.
  template <class Work>
  LOCKSTEP_DEVICE void for_each_site(LanePlace lane, int c, const Work& work) const {
    const int slot = forget(this->slot());
    const KPlane plane = plane_at<F>(this->tables, m, c);
    LOCKSTEP_UNROLL
    for (int point = 0; point < GaussPoints::count; ++point) {
      const Column<double> column =
          column_at<F>(this->tables, m, slot, this->batch.element(slot),
                       GaussPoints::a(lane, point), GaussPoints::b(lane, point));
      const auto along = this->form.geometry.along(column);
      work(point, site_at(along, column, plane));
    }
  }

  LOCKSTEP_DEVICE void prepare(const Seat& seat, int c, Triple<double>* values) const {
    const GaussFragments fragments = load_fragments(seat.lane);
    LOCKSTEP_UNROLL
    for (int input = 0; input != F::values; ++input) {
      const GaussPoints points = fragments.to_points(
          Matrix::values, Matrix::values, seat.own(plane_of(Inputs::first_value + input, c)));
      LOCKSTEP_UNROLL
      for (int point = 0; point < GaussPoints::count; ++point)
        values[point][input] = points.at[point];
    }
    for_each_site(seat.lane, c, [&](int point, auto site) {
      site.value = values[point];
      values[point] = this->form.prepare(site);
    });
  }

  LOCKSTEP_DEVICE void transform(const Seat& seat, int c) const {
    Triple<double> prepared[GaussPoints::count] = {};
    prepare(seat, c, prepared);
    const GaussFragments fragments = load_fragments(seat.lane);
    // Unrolled, this loop would be interleaved with the geometry, and spill.
    const int components = forget(F::components);
    LOCKSTEP_UNROLL_BY(1)
    for (int input = 0; input < components; ++input) {
      const int plane = plane_of(input, c);
      const GaussPoints r = fragments.to_points(Matrix::slopes, Matrix::values, seat.own(plane));
      const GaussPoints s = fragments.to_points(Matrix::values, Matrix::slopes, seat.own(plane));
      const GaussPoints t =
          fragments.to_points(Matrix::values, Matrix::values, seat.own(plane + 1));
      GaussPoints results;
      for_each_site(seat.lane, c, [&](int point, auto site) {
        site.value = prepared[point];
        site.gradient[0] = {{r.at[point], s.at[point], t.at[point]}};
        results.at[point] = this->form(site);
      });
      const Tile back = fragments.back(results);
      seat.own(plane) = {{back.at[0], back.at[1]}};
      seat.own(plane + 1) = {{back.at[2], back.at[3]}};
    }
  }

  /// Two planes fill the rows of a product along s.
  /// A lane gets the columns i = g, j = 2 t and 2 t + 1.
  LOCKSTEP_DEVICE void finish(const Seat& seat, int output) const {
    const LanePlace lane = seat.lane;
    const GaussFragments fragments = load_fragments(lane);
    const typename GaussTensorKernel::Places out[] = {
        this->places(this->operands.out_parts, lane.g, 2 * lane.t),
        this->places(this->operands.out_parts, lane.g, 2 * lane.t + 1)};
    Pair sums[n] = {};
    LOCKSTEP_UNROLL
    for (int c = 0; c < m; c += 2) {
      GaussPoints lines;
      LOCKSTEP_UNROLL
      for (int point = 0; point < GaussPoints::count; ++point) {
        const int plane = plane_of(output, c + point % 2) + point / 4;
        lines.at[point] = seat.planes.right_operand(lane, plane).at[point / 2 % 2];
      }
      const Tile back = fragments.back(lines);
      LOCKSTEP_UNROLL
      for (int index = 0; index < 2 * n; ++index) {
        const int half = index / n;
        add_multiple(sums[index % n], load<double>(this->tables.values + c * n + index),
                     {{back.at[2 * half], back.at[2 * half + 1]}});
      }
    }
    LOCKSTEP_UNROLL
    for (int index = 0; index < 2 * n; ++index) {
      this->write(out[index / n], output, index % n, sums[index % n].at[index / n]);
    }
  }
};

}  // namespace lockstep::internal::gpu
