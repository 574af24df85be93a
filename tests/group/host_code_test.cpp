// Compiles the tests in host_code/, which launch no group. They share this file because
// GoogleTest's headers take longer than any of them.
#include "group/host_code/binding_test.hpp"
#include "group/host_code/completion_test.hpp"
#include "group/host_code/limits_test.hpp"
#include "group/host_code/partition_test.hpp"
