// The same bit patterns are expected of a caller that is built with fast-math.
#include "coop/both_sides/elementary_test.cuh"
#include "coop/both_sides/float_bits_test.cuh"
