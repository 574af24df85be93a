// What one pass finds after each step: hashes of every bit, and the sizes that show a blow-up.
#pragma once

#include "comm/extremes.hpp"
#include "flow/passes.hpp"

namespace lockstep::internal {

/// Of a velocity and a pressure.
struct Fingerprint {
  double energy;  ///< The integral of |u|^2 / 2.
  std::array<double, 2> hashes;
  double speed;   ///< The largest component.
  double change;  ///< The same of u less the velocity before.

  static constexpr int sums = 3;
  static constexpr int maxima = 2;
};

struct ScalarFingerprint {
  double integral;  ///< It is not finite if any value is not.
  std::array<double, 2> hashes;
  Extremes values;
  double change;

  static constexpr int sums = 3;
  static constexpr int maxima = 3;
};

/// `keys` tell the nodes apart.
Fingerprint take_fingerprint(const Reductions& totals, const Vector& u, const Vector& before,
                             const Vector& p, const Vector& mass,
                             const NodeVector<std::uint32_t>& keys);
ScalarFingerprint take_fingerprint(const Reductions& totals, const Levels& scalar,
                                   const Vector& mass, const NodeVector<std::uint32_t>& keys);

}  // namespace lockstep::internal
