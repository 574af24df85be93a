#pragma once

#include <vector>

#include <lockstep/coop.hpp>

struct RunningSum {
  LOCKSTEP_DEVICE void operator()(const float* in, float* out) const {
    const int thread = lockstep::block::thread_id();
    out[thread] = lockstep::block::inclusive_scan(in[thread], lockstep::Sum{});
  }
};

inline std::vector<float> count_on_host() {
  const std::vector<float> in(96, 1.0F);
  std::vector<float> out(96);
  lockstep::launch(lockstep::on_host, {.blocks = 1, .threads = 96}, RunningSum{}, in.data(),
                   out.data());
  return out;
}
