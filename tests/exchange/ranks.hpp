// Runs one test on several ranks: threads as a rule, or the processes that mpirun started.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <lockstep/coop/device.hpp>
#include <lockstep/execution.hpp>

#include "comm/failure.hpp"
#include "runtime/buffer.hpp"
#include "support/in_process.hpp"

namespace lockstep::test {

using Work = std::function<void(const Communicator&)>;

/// Set by main under mpirun.
inline std::optional<Communicator> launched_ranks;

/// Runs `work` on the launched ranks if there are any. Otherwise it runs on each number of threads:
/// with delayed puts, with two ranks a node, and with messages alone.
inline void on_ranks(const std::vector<int>& counts, const Work& work) {
  if (launched_ranks) return work(*launched_ranks);
  for (const int count : counts) {
    if (count == 1) work(Communicator{});
    internal::run_ranks(count, work, {.seed = 1});
    if (count > 2) internal::run_ranks(count, work, {.seed = 2, .ranks_per_node = 2});
    if (count > 1) internal::run_ranks(count, work, {.communicator = {Transport::two_sided}});
  }
}

/// A test whose parameter is the backend.
class OnBackend : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::cuda && !device_available()) GTEST_SKIP() << "no GPU";
  }
  static Execution execution() { return resolve({GetParam(), 1}); }
};

#define LOCKSTEP_TEST_ON_BACKENDS(Suite)                                                   \
  INSTANTIATE_TEST_SUITE_P(, Suite,                                                        \
                           testing::Values(Backend::cpu, Backend::emulate, Backend::cuda), \
                           [](const auto& test) { return std::string(backend_name(test.param)); })

template <class T>
std::vector<T> downloaded(const internal::Buffer<T>& buffer) {
  std::vector<T> values(buffer.size());
  buffer.download(values);
  return values;
}

template <class Expected>
std::string message_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Expected& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace lockstep::test
