// The bits of exp, log, tanh, quotients and square roots. accuracy_test.cpp shows that they are
// right.
#pragma once

#include "coop/sides.hpp"
#include "coop/values.hpp"

namespace lockstep::test {
namespace {

LOCKSTEP_SUITE_ON_EACH_SIDE(Functions);

template <class T>
struct FunctionValues {
  T exp, log, tanh, quotient, root;
};

struct EveryFunction {
  template <class T>
  LOCKSTEP_DEVICE FunctionValues<T> operator()(T x) const {
    return {lockstep::exp(x), lockstep::log(x), lockstep::tanh(x), divide(T{3}, x), square_root(x)};
  }
};

TEST_P(Functions, GiveTheSameBitsInEveryRelease) {
  const auto digest = [&]<class T>(T /*type*/) {
    std::vector<std::uint64_t> parts;
    for (const Mix mix : mixes) {
      parts.push_back(fingerprint(map(EveryFunction{}, random_values<T>(1024, mix))));
    }
    return fingerprint(parts);
  };
  EXPECT_EQ(digest(0.0F), 0x3ff0fbb2f102c25dU);
  EXPECT_EQ(digest(0.0), 0x134bec1d432ad930U);
}

}  // namespace
}  // namespace lockstep::test
