// The sums of point_values.cu, in the same order. A picture has thousands of probes in an element,
// so they share its gather, and on a plane across t also the sums along t.
#include <algorithm>
#include <cstring>

#include <lockstep/detail/threads.hpp>

#include "basis/basis.hpp"
#include "field/assembly.hpp"
#include "field/point_values.hpp"
#include "runtime/number.hpp"
#include "space/gather.hpp"

namespace lockstep::internal {
namespace {

/// One element's polynomial. Each of `r`, `s` and `t` has the basis's values, and then its slopes.
class ProbedElement {
 public:
  explicit ProbedElement(int n) : n_(n) {}

  void gather(const Part* parts, const double* u) {
    gather_element(n_, parts, u, differences_);
    first_ = differences_[0];
    for (int point = 0; point < n_ * n_ * n_; ++point) differences_[point] -= first_;
  }

  void sum_along_t(const double* t) {
    const int columns = n_ * n_;
    std::fill_n(values_, columns, 0.0);
    std::fill_n(slopes_, columns, 0.0);
    for (int k = 0; k < n_; ++k) {
      for (int column = 0; column < columns; ++column) {
        values_[column] = mul_add(t[k], differences_[k * columns + column], values_[column]);
        slopes_[column] = mul_add(t[n_ + k], differences_[k * columns + column], slopes_[column]);
      }
    }
  }

  double value(const double* r, const double* s) const {
    double sum = 0;
    for (int j = 0; j < n_; ++j) {
      for (int i = 0; i < n_; ++i) sum = mul_add(r[i] * s[j], values_[i + n_ * j], sum);
    }
    return first_ + sum;
  }

  Triple<double> slopes(const double* r, const double* s) const {
    Triple<double> sums{};
    for (int j = 0; j < n_; ++j) {
      for (int i = 0; i < n_; ++i) {
        sums[0] = mul_add(r[n_ + i] * s[j], values_[i + n_ * j], sums[0]);
        sums[1] = mul_add(r[i] * s[n_ + j], values_[i + n_ * j], sums[1]);
        sums[2] = mul_add(r[i] * s[j], slopes_[i + n_ * j], sums[2]);
      }
    }
    return sums;
  }

 private:
  int n_;
  double first_ = 0;
  double differences_[max_side * max_side * max_side];
  // On the plane of the last t.
  double values_[max_side * max_side];
  double slopes_[max_side * max_side];
};

}  // namespace

void PointValues::sample_probes_on_cpu(std::span<double> out, const double* u,
                                       const double* metric) const {
  const std::int64_t count = std::ssize(out);
  const int n = nodes_.ranges().side;
  const Part* const parts = parts_of(nodes_);
  const auto sample_range = [&](std::int64_t begin, std::int64_t end) {
    ProbedElement probed(n);
    for (std::int64_t probe = begin; probe < end; ++probe) {
      const double* r = table_.data() + probe * 6 * n;
      const double* s = r + 2 * n;
      const double* t = s + 2 * n;
      const std::int64_t element = patches_[probe].element;
      const bool is_new = probe == begin || element != patches_[probe - 1].element;
      if (is_new) probed.gather(parts + element * parts_per_element, u);
      if (is_new || std::memcmp(t, t - 6 * n, sizeof(double) * 2 * n) != 0) probed.sum_along_t(t);
      out[probe] = metric == nullptr ? probed.value(r, s)
                                     : dot(Triple<double>{{metric[probe], metric[count + probe],
                                                           metric[2 * count + probe]}},
                                           probed.slopes(r, s));
    }
  };
  constexpr std::int64_t worth_a_thread = 4096;
  const auto threads =
      std::clamp<std::int64_t>(count / worth_a_thread, 1, nodes_.execution().threads);
  detail::for_each_range(Backend::cpu, static_cast<int>(threads), count, sample_range);
}

}  // namespace lockstep::internal
