#include "flow/fingerprint.hpp"

namespace lockstep::internal {
namespace {

using detail::Larger;

/// One to one in each argument, and any bit of `value` changes both halves of the result.
LOCKSTEP_DEVICE std::uint64_t mix(std::uint64_t hash, double value) {
  constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
  hash ^= detail::bit_cast<std::uint64_t>(value);
  hash = (hash ^ (hash >> 32)) * odd;
  return (hash ^ (hash >> 29)) * odd;
}

struct TakeFingerprint {
  LOCKSTEP_DEVICE static double largest(double so_far, double x, double y, double z) {
    return Larger{}(Larger{}(so_far, std::abs(x)), Larger{}(std::abs(y), std::abs(z)));
  }

  LOCKSTEP_DEVICE void operator()(double u, double v, double w, double old_u, double old_v,
                                  double old_w, double p, double mass, std::uint32_t key,
                                  double& energy, double& low, double& high, double& speed,
                                  double& change) const {
    energy = mul_add(0.5 * mass, mul_add(w, w, mul_add(v, v, u * u)), energy);
    const std::uint64_t hash = mix(mix(mix(mix(key, u), v), w), p);
    low += static_cast<std::uint32_t>(hash);
    high += static_cast<std::uint32_t>(hash >> 32);
    speed = largest(speed, u, v, w);
    change = largest(change, u - old_u, v - old_v, w - old_w);
  }
};

struct TakeScalarFingerprint {
  LOCKSTEP_DEVICE void operator()(double q, double old_q, double mass, std::uint32_t key,
                                  double& integral, double& low, double& high, double& greatest,
                                  double& negated, double& change) const {
    integral = mul_add(mass, q, integral);
    const std::uint64_t hash = mix(key, q);
    low += static_cast<std::uint32_t>(hash);
    high += static_cast<std::uint32_t>(hash >> 32);
    greatest = Larger{}(greatest, q);
    negated = Larger{}(negated, -q);
    change = Larger{}(change, std::abs(q - old_q));
  }
};

}  // namespace

Fingerprint take_fingerprint(const Reductions& totals, const Vector& u, const Vector& before,
                             const Vector& p, const Vector& mass,
                             const NodeVector<std::uint32_t>& keys) {
  const auto part = [](const Vector& vector, int index) { return read(vector.component(index)); };
  for_each_node(u.space(), TakeFingerprint{}, part(u, 0), part(u, 1), part(u, 2), part(before, 0),
                part(before, 1), part(before, 2), read(p), read(mass), read(keys), totals.sum(0),
                totals.sum(1), totals.sum(2), totals.maximum(0), totals.maximum(1));
  const std::span<const double> all = totals.totals();
  return {all[0], {all[1], all[2]}, all[3], all[4]};
}

ScalarFingerprint take_fingerprint(const Reductions& totals, const Levels& scalar,
                                   const Vector& mass, const NodeVector<std::uint32_t>& keys) {
  for_each_node(mass.space(), TakeScalarFingerprint{}, read(scalar.values[0]),
                read(scalar.values[1]), read(mass), read(keys), totals.sum(0), totals.sum(1),
                totals.sum(2), totals.maximum(0), totals.maximum(1), totals.maximum(2));
  const std::span<const double> all = totals.totals();
  return {all[0], {all[1], all[2]}, Extremes::of_maxima(all[3], all[4]), all[5]};
}

}  // namespace lockstep::internal
