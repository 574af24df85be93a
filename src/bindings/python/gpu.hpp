// The few things that the bindings ask of CUDA themselves.
#pragma once

#include <cstddef>
#include <string>

#include <lockstep/coop/launch_config.hpp>
#include <lockstep/execution.hpp>

namespace lockstep::python {

/// Where memory is: on the GPU of this number, or on the host.
using Device = int;
inline constexpr Device host = -1;

/// For messages: "the host" or "GPU 0".
std::string device_name(Device device);

Device current_gpu();

/// What `waiting` gets from now on runs after what `awaited` has now. The host does not wait.
void order_after(Stream waiting, Stream awaited);

void wait_for(Stream stream);

void clear_on_gpu(void* memory, std::size_t bytes, Stream stream);

}  // namespace lockstep::python
