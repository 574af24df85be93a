// Lets one test run on each of the CPU's vector widths, on threads, on the executor and on the GPU.
#pragma once

#include <hwy/targets.h>

#include "array/axes/calls.hpp"
#include "array/executor_gpu.hpp"
#include "array/expected.hpp"
#include "coop/sides.hpp"

namespace lockstep::test {

class OnEachEngine : public testing::TestWithParam<std::string> {
 public:
  static std::vector<std::string> names() {
    std::vector<std::string> all{"threads", "executor", "shuffled_executor", "device"};
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets())
      all.emplace_back(hwy::TargetName(target));
    return all;
  }

 protected:
  void SetUp() override {
    if (side() == Side::device && !has_gpu()) GTEST_SKIP() << "no GPU";
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      if (GetParam() == hwy::TargetName(target)) hwy::SetSupportedTargetsForTest(target);
    }
  }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  static Side side() { return GetParam().starts_with("device") ? Side::device : Side::host; }

  static std::unique_ptr<array::backend::Engine> engine() {
    if (GetParam() == "executor") return make_executor_engine({{.cpu_threads = 1}, 1});
    if (GetParam() == "shuffled_executor")
      return make_executor_engine({{.cpu_threads = 2, .seed = 5}, 132});
    if (side() == Side::device) return array::backend::make_gpu_engine(nullptr);
    return array::backend::make_cpu_engine({GetParam() == "threads" ? 3 : 1});
  }

  /// What `call(engine, in, out)` leaves in `count` results. `skipped` values before each array
  /// spoil its alignment, and must stay as they are.
  template <class Out, class In, class Call>
  static std::vector<Out> results(std::vector<In> values, std::size_t count, int skipped,
                                  const Call& call) {
    values.insert(values.begin(), skipped, In(1));
    Buffer<In> in(side(), values);
    Buffer<Out> out(side(), std::vector<Out>(skipped + count, Out(77)));
    call(*engine(), array::Input(in.span().subspan(skipped)),
         array::Output(out.span().subspan(skipped)));
    const std::vector<Out>& all = out.read();
    EXPECT_TRUE(skipped == 0 || same_bits(all[skipped - 1], Out(77)));
    return {all.begin() + skipped, all.end()};
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define LOCKSTEP_SUITE_ON_EACH_ENGINE(Suite)                           \
  using Suite = ::lockstep::test::OnEachEngine;                        \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(Suite::names()), \
                           [](const auto& test) { return test.param; })
// NOLINTEND(bugprone-macro-parentheses)

inline std::size_t size_of(const array::Axis& axis) {
  return axis.outer * axis.length * axis.inner;
}

inline std::string text_of(const array::Axis& axis) {
  return testing::PrintToString(std::tuple(axis.outer, axis.length, axis.inner));
}

/// `function` makes one result of a line, or a result for each of its values.
template <class T, class Function>
auto line_by_line(const std::vector<T>& values, const array::Axis& axis, const Function& function) {
  decltype(function(values)) all;
  for (std::int64_t index = 0; index < axis.outer * axis.inner; ++index) {
    const auto place = [&](std::int64_t length, std::int64_t at) {
      return (index / axis.inner * length + at) * axis.inner + index % axis.inner;
    };
    std::vector<T> line(axis.length);
    for (std::int64_t at = 0; at < axis.length; ++at) line[at] = values[place(axis.length, at)];
    const auto own = function(line);
    all.resize(axis.outer * axis.inner * own.size());
    for (std::size_t at = 0; at < own.size(); ++at) all[place(own.size(), at)] = own[at];
  }
  return all;
}

template <class Check>
void for_each_float(const Check& check) {
  check(0.0F);
  check(0.0);
  check(Half(0));
  check(BFloat16(0));
}

/// Makes each value of the second half of every line the negative of one in the first, but for one.
template <class T>
std::vector<T> cancelling(const std::vector<T>& values, const array::Axis& axis) {
  return line_by_line(values, axis, [](std::vector<T> line) {
    for (std::size_t at = 1; 2 * at < line.size(); ++at) {
      line[line.size() - at] = detail::from_bits<T>(to_bits(line[at]) ^ detail::Format<T>::sign);
    }
    return line;
  });
}

}  // namespace lockstep::test
