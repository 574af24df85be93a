#include "running_sum.hpp"

#include <lockstep/array.hpp>

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the test, as it should.
int main() { return lockstep::array::sum(lockstep::on_host, count_on_host()) == 48 * 97 ? 0 : 1; }
