// A V-cycle over falling orders, down to the algebraic solver at order 1. It smooths by the same
// polynomial on the way down and up, so it is symmetric and plain conjugate gradients suffice.
//
// Where the problem allows it, the finest level, which has nearly all the nodes, is stored in
// single precision. One smoothing step at order 7 then moves 10 bytes a node for the operator, 24
// for Schwarz, and 5 for each one's assembly.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "krylov/cg.hpp"
#include "multigrid/coarse_solver.hpp"
#include "multigrid/cycle_needs.hpp"
#include "multigrid/smoothing.hpp"

namespace lockstep::internal {

/// How much a cycle does.
struct CycleEffort {
  Polynomial on_finest;
  Polynomial on_coarser;
};

/// Steps on coarser orders are cheap, and more of them keep the count from growing with the mesh.
/// Under strong shear they do not: its slow modes are the finest order's, and reach lower the more
/// elements there are. The degrees are the quickest on Kershaw meshes.
inline CycleEffort for_long_solves(const CycleNeeds& needs, std::int64_t elements) {
  if (needs.reach <= 2) return {{4, 0.08 / needs.reach}, {8, 0.01}};
  const int degree = elements < 16'000 ? 5 : 6;
  return {{degree, 0.3 / (degree * needs.reach)}, {6, 0.015}};
}

/// About half the work. After projection, one such cycle is often all that a time step needs. On
/// sheared elements it needs several, and a higher degree saves one.
inline CycleEffort for_short_solves(const CycleNeeds& needs) {
  return {needs.reach > 1 ? Polynomial{3, 0.08} : Polynomial{2, 0.15}, {3, 0.1}};
}

/// All calls are collective.
class Cycle {
 public:
  /// For new coefficients, it can share the geometry and the vectors of the cycle `before`.
  Cycle(HostOperator host, DiagonalAndMeans sizes, const MaskedOperator& finest,
        const CycleNeeds& needs, const CycleEffort& effort, const Cycle* before = nullptr);
  Cycle(const Cycle&) = delete;
  Cycle& operator=(const Cycle&) = delete;

  // Both set the output from the input, whose fixed nodes must be 0, and overwrite the operator's
  // scratch.

  /// As `Preconditioning::apply`.
  double run(double norm) const;
  /// Linear and symmetric to the rounding of double precision.
  void run_in_double() const { in_double_(); }

  const Vector& input() const { return levels_.front().b; }
  const Vector& output() const { return levels_.front().x; }

 private:
  struct Level {
    HostOperator shape;  ///< Without coefficients.
    MaskedOperator masked;
    Vector b{masked.nodes()};
    Vector x{masked.nodes()};
    /// From and to the level before.
    std::vector<double> restriction = {};
    std::vector<double> prolongation = {};
    std::optional<Smoothing> smoothing = {};  ///< Above order 1.

    LevelVectors<double> vectors() const { return {b, x, masked.scratch}; }
  };

  void add_level(const HostOperator& host, const DiagonalAndMeans& sizes);
  template <Real T>
  std::function<void()> recorded(const LevelVectors<T>& finest, Assembly last) const;
  template <Real T>
  void enqueue(Stream stream, std::size_t depth, const LevelVectors<T>& vectors,
               Assembly last) const;

  std::vector<Level> levels_;
  std::optional<CoarseSolver> coarse_;
  std::optional<LevelVectors<float>> single_;
  Reductions energies_;
  std::function<void()> in_double_;
  std::function<void()> in_single_;  ///< It leaves the last assembly to the next pass.
};

/// The cycle as conjugate gradients take it.
Preconditioning preconditioning_by(const std::shared_ptr<const Cycle>& cycle);

}  // namespace lockstep::internal
