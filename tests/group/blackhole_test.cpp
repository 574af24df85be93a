// Compiles the tests in blackhole/. Those with Blackhole in their names need the simulator.
#include "group/blackhole/fake_chip_test.hpp"
#include "group/blackhole/faults_test.hpp"
#include "group/blackhole/links_test.hpp"
#include "group/blackhole/products_test.hpp"
#include "group/blackhole/soft_float_test.hpp"
