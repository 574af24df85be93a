// The box, and the Kershaw mesh that is made by moving its vertices.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "mesh/share.hpp"

namespace lockstep {

class BuiltinMesh {
 public:
  // All throw InputError.
  explicit BuiltinMesh(const std::array<int, 3>& counts);
  BuiltinMesh(int n, double epsilon);
  static BuiltinMesh named(const std::string& name);

  static bool is_name(const std::string& name) {
    return name.starts_with("box:") || name.starts_with("kershaw:");
  }

  std::int64_t element_count() const { return std::int64_t{counts_[0]} * counts_[1] * counts_[2]; }
  /// Without a share, all of it.
  Mesh make(const std::shared_ptr<const MeshShare>& share = {}) const;

 private:
  void check_size() const;

  std::string name_;
  std::array<int, 3> counts_;
  std::optional<double> epsilon_;
};

}  // namespace lockstep
