// The same bit patterns are expected of a caller that is built with fast-math.
#include "coop/float_bits_test.cuh"
