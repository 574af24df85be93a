// What a Flow holds. state.cpp starts and advances it, and restart.cpp saves and restores it.
#pragma once

#include <lockstep/flow.hpp>
#include <lockstep/snapshot.hpp>

#include "flow/array_input.hpp"
#include "flow/averages.hpp"
#include "flow/fingerprint.hpp"
#include "flow/observer.hpp"
#include "flow/step_control.hpp"

namespace lockstep {

namespace internal {
class Checkpoint;
}

class Flow::State {
 public:
  State(const Space& space, const FlowProblem& problem, const FlowOptions& options);

  void start_from(const FlowProblem& problem);
  void advance();
  void set_force(const ConstVectorField& arrays);
  void set_inflow(const ConstVectorField& arrays);

  void save(const std::filesystem::path& path);
  void restore(const std::filesystem::path& path);

  const Communicator& ranks() const { return domain.whole().ranks(); }
  double time() const { return last.time; }
  bool has_reached(double wanted) const;

 private:
  FlowOptions options_;
  double viscosity_;
  double density_;
  FlowFilter filter_;
  Execution execution_;
  Space fluid_;
  std::vector<internal::ConditionOnFaces> conditions_;

 public:
  internal::Vocabulary vocabulary;
  internal::FlowDomain domain;
  internal::Observer observer;
  internal::Averages averages;
  internal::Stepper stepper;
  FlowStep last;
  std::vector<std::string> notes;
  std::string restored_digest;

 private:
  void start_scalars(const FlowProblem& problem, Snapshot* snapshot);
  void begin();
  double next_step() const { return control_.next(crossing_rate_, last.size); }
  void take_piece(double size, double part);

  internal::Accuracy accuracy(double part) const;
  internal::Fingerprint fingerprint_of(const internal::Vector& u, const internal::Vector& before);
  void look();
  void add_to_digest();

  /// Of the solves, as the iterations count them.
  std::string solve_name(std::size_t index) const;
  void check_converged(const internal::SolveResult& result, std::size_t index);
  void check_for_blow_up(double size, const internal::Fingerprint& before);
  void refuse_if_failed() const;

  using NamedVectors = std::map<std::string, internal::Vector>;
  /// What a restart may change, by the names that its notes use.
  std::map<std::string, double> settings() const;
  NamedVectors history_vectors();
  void read(const internal::Checkpoint& file, const std::string& name,
            const internal::Vector& into);
  bool restore_vectors(const internal::Checkpoint& file);
  void restore_averages(const internal::Checkpoint& file);
  bool history_still_serves(int old_order, bool is_changed);

  const internal::FlowSpace& space_ = domain.fluid();
  internal::StepControl control_;
  std::map<std::string, std::uint64_t> checksums_;  ///< Of the formulas, by what notes call them.
  NodeVector<std::uint32_t> keys_;
  NodeVector<std::uint32_t> keys_of_whole_;
  Reductions totals_{space_.nodes(), internal::Fingerprint::sums, internal::Fingerprint::maxima};
  std::optional<internal::ArrayInput> force_input_;
  std::optional<internal::ArrayInput> inflow_input_;
  // Of the latest level.
  internal::Fingerprint fingerprint_{};
  double crossing_rate_ = 0;

  std::uint64_t digest_ = 0;
  double first_step_ = 0;  ///< Since the history began.
  bool failed_ = false;
};

}  // namespace lockstep
