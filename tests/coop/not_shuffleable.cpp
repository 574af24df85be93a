// With REFUSED defined this must not compile, and the compiler must say why.
#include <string>

#include <lockstep/coop/shuffle.hpp>

#ifdef REFUSED
using Value = std::string;
#else
using Value = const char*;
#endif

Value from_first_lane(const Value& value) { return lockstep::lane::shuffle(value, 0); }
