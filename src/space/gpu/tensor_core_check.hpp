#pragma once

#include "runtime/dispatch.hpp"

namespace lockstep::internal::gpu {

/// Whether fp64 matrix instructions exist and give the bits of multiply-adds in ascending order.
/// They do on the H100, but PTX does not promise it. A GPU is tested the first time it is asked
/// about.
bool tensor_cores_chain_exactly(const OnCuda& on);
bool tensor_cores_chain_exactly(const OnEmulator& on);

}  // namespace lockstep::internal::gpu
