// Builds a node vector on the host from every element's contributions.
#pragma once

#include "space/assemble.hpp"
#include "space/numbering.hpp"

namespace lockstep::internal {

class NodeSum {
 public:
  NodeSum(const Numbering& numbering, int threads)
      : numbering_(numbering),
        host_{{Backend::cpu, threads}},
        nodes_(host_, numbering.nodes),
        copies_(host_, numbering.copies) {}

  /// Once for each element, from any threads.
  void contribute(std::int64_t element, const double* values) const {
    numbering_.scatter(values, element, nodes_.data(), copies_.data());
  }

  /// Once, after all contributions.
  Buffer<double> total() const {
    assemble(host_, numbering_.view(), copies_.data(), nodes_.data());
    return nodes_;
  }

 private:
  const Numbering& numbering_;
  OnSimd host_;
  Buffer<double> nodes_;
  Buffer<double> copies_;
};

}  // namespace lockstep::internal
