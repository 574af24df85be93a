// SharedProduct's data and launch, and the product that a plain loop gives.
#pragma once

#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "group/blackhole/kernels.hpp"
#include "group/grids.hpp"

namespace lockstep::test {

inline std::vector<double> random_values(std::size_t count) {
  static std::mt19937_64 random(1);
  std::vector<double> values(count);
  for (double& value : values) value = std::uniform_real_distribution(-1.0, 1.0)(random);
  return values;
}

class ProductRun {
 public:
  static constexpr int slice = SharedProduct::slice;
  static constexpr int slices = SharedProduct::slices;

  group::Config config;

  explicit ProductRun(group::Shape shape, int groups = 1, int rows = 4, int stages = 2)
      : config{.groups = groups, .shape = shape, .stages = stages}, rows_(rows) {
    constexpr std::uint32_t row_bytes = slice * sizeof(double);
    config.lay_out({{rows * row_bytes, group::Sharing::group}, {row_bytes, group::Sharing::none}},
                   group::blackhole_limits);
  }

  // Each run has new data, so that nothing left over can pass for its own.

  bool is_right_on(const group::OnBlackhole& on) {
    make_data();
    const group::DramArray<double> a(on.chip, a_);
    const group::DramArray<double> b(on.chip, b_);
    const group::DramArray<double> c(on.chip, c_);
    group::launch(on, config, SharedProduct{rows_}, a.data(), b.data(), c.data());
    c_ = c.read();
    return has_the_loops_bits();
  }

  bool is_right_on(const group::OnGrid& on) {
    make_data();
    struct alignas(64) Row {
      double entries[slice];
    };
    std::vector<Row> rows((a_.size() + b_.size()) / slice + 2 * slices);
    auto* const a = reinterpret_cast<double*>(rows.data());
    double* const b = std::copy(a_.begin(), a_.end(), a);
    std::copy(b_.begin(), b_.end(), b);
    group::launch(on, config, SharedProduct{rows_}, a, b, c_.data());
    return has_the_loops_bits();
  }

 private:
  int columns() const { return static_cast<int>(config.groups) * config.shape.receivers(); }

  void make_data() {
    a_ = random_values(config.groups * slices * rows_ * slice);
    b_ = random_values(columns() * slices * slice);
    c_.assign(columns() * rows_, -1);
  }

  bool has_the_loops_bits() const {
    std::vector<double> wanted(c_.size());
    for (int column = 0; column < columns(); ++column) {
      const int group = column / config.shape.receivers();
      for (int row = 0; row < rows_; ++row) {
        double& chain = wanted[column * rows_ + row];
        for (int k = 0; k < slices * slice; ++k) {
          chain = std::fma(a_[((group * slices + k / slice) * rows_ + row) * slice + k % slice],
                           b_[column * slices * slice + k], chain);
        }
      }
    }
    return std::memcmp(wanted.data(), c_.data(), c_.size() * sizeof(double)) == 0;
  }

  int rows_;
  std::vector<double> a_;
  std::vector<double> b_;
  std::vector<double> c_;
};

}  // namespace lockstep::test
