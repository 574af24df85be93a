// An object of the library for each device on which it meets arrays. So with the backend "auto",
// the arrays of a call decide where it runs.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include <lockstep/execution.hpp>

#include "bindings/python/call.hpp"

namespace lockstep::python {

/// Refuses arrays on a device where a backend cannot work.
inline void check_backend(const Call& call, Backend backend) {
  if (backend == Backend::automatic || (backend == Backend::cuda) == (call.device() != host))
    return;
  call.refuse("the " + std::string(backend_name(backend)) + " backend takes arrays on " +
              (backend == Backend::cuda ? "a GPU" : "the host") + ", not on " +
              device_name(call.device()));
}

template <class Object>
class PerDevice {
 public:
  using Make = std::function<Object(const Execution&)>;

  PerDevice(const Execution& wanted, Make make) : wanted_(wanted), make_(std::move(make)) {
    Execution checked = wanted;
    if (checked.backend == Backend::automatic) checked.backend = Backend::cpu;
    resolve(checked);
  }

  /// Makes the object on first use. Call it without the GIL.
  Object& on(Device device, Stream stream) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = objects_.find(device); found != objects_.end()) return found->second;
    Execution execution = wanted_;
    if (execution.backend == Backend::automatic) {
      execution.backend = device == host ? Backend::cpu : Backend::cuda;
    }
    execution.stream = stream;
    return objects_.emplace(device, make_(execution)).first->second;
  }

  void check(const Call& call) const { check_backend(call, wanted_.backend); }

  Object& for_call(const Call& call) {
    check(call);
    return on(call.device(), call.stream());
  }

 private:
  Execution wanted_;
  Make make_;
  std::mutex mutex_;
  std::map<Device, Object> objects_;
};

}  // namespace lockstep::python
