// A sum across blocks whose result depends neither on their order nor on their number.
#include "tutorial.hpp"

namespace block = lockstep::block;
namespace grid = lockstep::grid;
using lockstep::ExactSum;

struct SumAll {
  LOCKSTEP_DEVICE void operator()(const double* values, int size, ExactSum* total) const {
    // Each block adds into its own accumulator in shared memory; all zeros is the empty sum.
    ExactSum& own = *block::shared_memory<ExactSum>();
    for (int word = block::thread_id(); word < ExactSum::words; word += block::size()) {
      own.state[word] = 0;
    }
    block::barrier();

    for (auto i = grid::thread_id(); i < size; i += grid::thread_count()) own.add_atomic(values[i]);
    block::barrier();

    for (int word = block::thread_id(); word < ExactSum::words; word += block::size()) {
      total->merge_word_atomic(own, word);
    }
  }
};

int main(int argc, char** argv) {
  return tutorial::run(argc, argv, [](auto where) {
    // A plain sum loses every 0.25 that it adds to 1e300.
    tutorial::Array<double> values;
    for (int i = 0; i < 1000; ++i) values.insert(values.end(), {1e300, 0.25, -1e300});

    tutorial::Array<double> results;
    for (const int blocks : {1, 7, 40}) {
      tutorial::Array<ExactSum> total(1);
      lockstep::launch(where, {.blocks = blocks, .threads = 64, .shared_bytes = sizeof(ExactSum)},
                       SumAll{}, values.data(), static_cast<int>(values.size()), total.data());
      lockstep::synchronize(where);
      results.push_back(total[0].round());
      tutorial::require(results.back() == 250, "the sum is exact");
    }
    return results;
  });
}
