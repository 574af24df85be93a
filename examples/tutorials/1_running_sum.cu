// One kernel, two places to run it, and a reference that says which bits to expect.
#include <algorithm>

#include "tutorial.hpp"

namespace block = lockstep::block;

// A kernel is an object. Every thread of the launch calls it.
struct RunningSum {
  LOCKSTEP_DEVICE void operator()(const float* in, float* out) const {
    const int thread = block::thread_id();
    out[thread] = block::inclusive_scan(in[thread], lockstep::Sum{});
  }
};

int main(int argc, char** argv) {
  return tutorial::run(argc, argv, [](auto where) {
    constexpr int threads = 69;  // Any size works, not only multiples of 32.
    tutorial::Array<float> in(threads);
    tutorial::Array<float> out(threads);
    for (int i = 0; i < threads; ++i) in[i] = 1.0F / static_cast<float>(i + 1);

    lockstep::launch(where, {.blocks = 1, .threads = threads}, RunningSum{}, in.data(), out.data());
    lockstep::synchronize(where);

    // The order of the additions is fixed, so the test needs no tolerance.
    const auto expected =
        lockstep::reference::inclusive_scan(std::vector(in.begin(), in.end()), lockstep::Sum{});
    tutorial::require(std::equal(out.begin(), out.end(), expected.begin()),
                      "it equals the reference");
    return out;
  });
}
