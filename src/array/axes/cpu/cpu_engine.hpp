#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include <lockstep/coop/float_mode.hpp>

#include "array/arguments.hpp"
#include "array/axes/engine.hpp"
#include "runtime/buffer.hpp"

namespace lockstep::array::backend {

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(const OnHost& host) : host_(host) { detail::check_cpu_threads(host); }

  void check_reachable(const void* data, const char* name) override { check_not_null(data, name); }
  void* scratch(std::size_t bytes) override {
    return scratch_.emplace_back(internal::allocate_bytes({Backend::cpu, host_.cpu_threads}, bytes))
        .get();
  }
  void fetch(void* to_host, const void* from, std::size_t bytes) override {
    std::memcpy(to_host, from, bytes);
  }

  void convert(Input in, Output out) override;
  void transpose(Input in, const Axis& axis, Output out) override;
  Fault reduce(const ReduceJob& job) override;
  void scan(const ScanJob& job) override;
  void normalize(const NormalizeJob& job) override;
  Fault scatter_add(const ScatterJob& job) override;

 private:
  /// Line l goes to the output's row targets[l], if there are any.
  void reduce_into(const ReduceJob& job, const std::int64_t* targets);
  template <Real W>
  void scan_as(const ScanJob& job);
  template <Float T>
  Fault scatter_densely(const ScatterJob& job);
  template <Float T>
  void scatter_sparsely(const ScatterJob& job);
  void scatter_sorted(const ScatterJob& job);

  OnHost host_;
  StrictFloatMode strict_;
  std::vector<std::shared_ptr<void>> scratch_;
};

}  // namespace lockstep::array::backend
