// Compiled together, because GoogleTest's headers take longer than any of them.
#include "group/binding_test.hpp"
#include "group/completion_test.hpp"
#include "group/partition_test.hpp"
