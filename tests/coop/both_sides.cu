// The tests whose kernels run on the executor and on the GPU; without nvcc this is plain C++. They
// are compiled together because nvcc spends ten seconds on GoogleTest's headers in each file.
#include "coop/blocks_test.cuh"
#include "coop/bulk_copy_test.cuh"
#include "coop/float_bits_test.cuh"
#include "coop/lanes_test.cuh"
#include "coop/launch_test.cuh"
#include "coop/matrix_test.cuh"
#include "coop/shuffles_test.cuh"
