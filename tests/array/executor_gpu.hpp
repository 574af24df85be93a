#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "array/axes/engine.hpp"

namespace lockstep::test {

/// Takes StreamGpu's place, so that the GPU's own kernels and launches run on the host executor.
struct ExecutorGpu {
  OnHost where;
  int multiprocessor_count = 1;  ///< It decides how the work is cut.
  Stream stream = nullptr;
  std::vector<std::vector<unsigned char>> memory = {};

  int multiprocessors() const { return multiprocessor_count; }
  static void check_reachable(const void* /*pointer*/, const char* /*name*/) {}
  void* filled_scratch(std::size_t bytes, unsigned char byte) {
    return memory.emplace_back(bytes, byte).data();
  }
  void* scratch(std::size_t bytes) { return filled_scratch(bytes, 0x7b); }
  static void fetch(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
};

/// kernels_test.cpp compiles the kernels.
std::unique_ptr<array::backend::Engine> make_executor_engine(ExecutorGpu gpu);

}  // namespace lockstep::test
