// Stream compaction: keep the positive values, in order. A scan tells each one where it goes.
#include <algorithm>

#include "tutorial.hpp"

namespace block = lockstep::block;

// One block walks through the array, and carries the count from each piece to the next.
struct KeepPositive {
  LOCKSTEP_DEVICE void operator()(const int* in, int size, int* out, int* kept) const {
    int so_far = 0;
    for (int first = 0; first < size; first += block::size()) {
      // Threads past the end must not leave: a collective needs the whole block.
      const int index = first + block::thread_id();
      const bool keep = index < size && in[index] > 0;

      const auto places = block::scan_from(so_far, keep ? 1 : 0, lockstep::Sum{});
      if (keep) out[places.exclusive] = in[index];
      so_far = places.total;
    }
    if (block::thread_id() == 0) *kept = so_far;
  }
};

int main(int argc, char** argv) {
  return tutorial::run(argc, argv, [](auto where) {
    constexpr int size = 3001;
    tutorial::Array<int> in(size);
    tutorial::Array<int> out(size);
    tutorial::Array<int> kept(1);
    for (int i = 0; i < size; ++i) in[i] = i * 7919 % 201 - 100;

    lockstep::launch(where, {.threads = 256}, KeepPositive{}, in.data(), size, out.data(),
                     kept.data());
    lockstep::synchronize(where);

    out.resize(kept[0]);
    std::erase_if(in, [](int value) { return value <= 0; });
    tutorial::require(out == in, "the positive values remain, in order");
    return out;
  });
}
