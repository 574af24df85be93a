// Compiles the tests in both_sides/, whose kernels run on the executor and on the GPU (sides.hpp).
// They share this file because nvcc spends ten seconds on GoogleTest's headers in each. Without
// nvcc it is plain C++.
#include "coop/both_sides/bit_counts_test.cuh"
#include "coop/both_sides/blocks_test.cuh"
#include "coop/both_sides/bulk_copies_test.cuh"
#include "coop/both_sides/elementary_test.cuh"
#include "coop/both_sides/float_bits_test.cuh"
#include "coop/both_sides/halves_test.cuh"
#include "coop/both_sides/lanes_test.cuh"
#include "coop/both_sides/launches_test.cuh"
#include "coop/both_sides/matrix_test.cuh"
#include "coop/both_sides/shuffles_test.cuh"
#include "coop/both_sides/whole_grid_test.cuh"
#include "coop/both_sides/windows_test.cuh"
