// The calls of coop/arithmetic.hpp on a Tensix core, with the same bits.
#pragma once

#include <lockstep/group/tensix/soft_float.hpp>

namespace lockstep {

namespace any_nan {
using group::tensix::soft::add;
using group::tensix::soft::divide;
using group::tensix::soft::fma;
using group::tensix::soft::mul;
}  // namespace any_nan

using any_nan::add;
using any_nan::divide;
using any_nan::fma;
using any_nan::mul;

}  // namespace lockstep
