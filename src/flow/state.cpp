#include "flow/state.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <xxhash.h>

#include "comm/failure.hpp"
#include "comm/streams.hpp"
#include "field/node_space_data.hpp"
#include "flow/face_nodes.hpp"
#include "flow/phases.hpp"
#include "flow/settings.hpp"
#include "runtime/gpu_choice.hpp"

namespace lockstep {

using namespace internal;

namespace {

NodeVector<std::uint32_t> keys_of(const FlowSpace& space) {
  const Buffer<double> places = node_places(space.space().data(), space.execution().threads);
  const Buffer<std::uint32_t> keys(host_side(space.execution()), places.size());
  std::ranges::transform(places.span(), keys.data(),
                         [](double place) { return static_cast<std::uint64_t>(place); });
  return on_nodes(space.nodes(), keys);
}

Vocabulary vocabulary_of(const Space& space, const FlowProblem& problem) {
  std::optional<Vocabulary> vocabulary;
  together(space.ranks(), [&] { vocabulary.emplace(problem, space.mesh().dimension); });
  return vocabulary.value();
}

/// The first pieces of a start are this part of a step.
constexpr double least_part = 1.0 / 64;

}  // namespace

Flow::State::State(const Space& space, const FlowProblem& problem, const FlowOptions& options)
    : options_(options),
      viscosity_(problem.viscosity),
      density_(problem.density),
      filter_(problem.filter.value_or(FlowFilter{})),
      execution_(prepare_flow(space, problem, options)),
      fluid_(fluid_part(space, problem.solid, execution_.threads)),
      conditions_(settle_conditions(fluid_, problem.boundary, !problem.solid.empty())),
      vocabulary(vocabulary_of(space, problem)),
      domain(space, fluid_, execution_),
      observer(domain, vocabulary, problem),
      averages(domain, vocabulary, problem),
      stepper(domain, vocabulary, problem, conditions_, options),
      control_(domain, problem, options, stepper),
      checksums_(checksums_of(problem, vocabulary)),
      keys_(keys_of(space_)),
      keys_of_whole_(domain.has_solid() ? keys_of(domain.whole()) : keys_) {
  last.iterations = last.total_iterations = std::vector<std::int64_t>(2 + problem.scalars.size());
  if (std::string note = note_on_unused_gpu(options.execution); !note.empty())
    notes.push_back(std::move(note));
  if (options.cfl > options.stable_cfl()) {
    notes.push_back(
        fmt::format("a CFL number of {} is rarely stable; 0.5 is usual, or 2 to 4 with subcycling",
                    options.cfl));
  }
  for (const CarriedScalar& scalar : stepper.scalars()) {
    std::ranges::copy(scalar.data().warnings(), std::back_inserter(notes));
  }
}

void Flow::State::start_from(const FlowProblem& problem) {
  const std::optional<FieldFile>& file = problem.initial_file;
  std::vector<NamedFormula> formulas;
  together(ranks(), [&] {
    formulas = vocabulary.parse("the initial velocity", problem.initial, FlowFormula::initial);
    if (!file || file->has("u")) return;
    throw InputError(file->name() + ": it has no velocity to start from");
  });
  std::optional<Snapshot> snapshot;
  if (file) snapshot.emplace(*file, domain.whole().space());
  const FlowSpace& source = snapshot ? domain.whole() : space_;
  const Vector taken(source.nodes());
  std::optional<Vector> room;
  for (int axis = 0; axis < space_.dimension(); ++axis) {
    const auto local = Buffer<double>::copy_of(
        execution_, snapshot ? snapshot->values({"uvw"[axis]})
                             : sample_at_start(formulas[axis], PointSet::in_regions(fluid_, "all"),
                                               Allowed::finite, execution_.threads));
    source.nodes().take(taken, local.span());
    copy(space_.nodes(), stepper.velocity().component(axis), domain.in_fluid(taken, room));
    finish_stream(ranks(), execution_);
  }
  start_scalars(problem, snapshot ? &*snapshot : nullptr);
  look();
  add_to_digest();
  begin();
  add_to_digest();
}

/// A field file has no names, so the user is told what each scalar has taken.
void Flow::State::start_scalars(const FlowProblem& problem, Snapshot* snapshot) {
  for (std::size_t index = 0; index < problem.scalars.size(); ++index) {
    CarriedScalar& scalar = stepper.scalars()[index];
    std::vector<double> from_file;
    if (problem.initial_file && !problem.scalars[index].initial) {
      const std::string slot = index == 0 ? "t" : fmt::format("s{}", index);
      const bool is_there = problem.initial_file->has(slot);
      if (is_there) from_file = snapshot->values(slot);
      notes.push_back(fmt::format("{} starts {} {} of {}", scalar.name(),
                                  is_there ? "from the field" : "at 0, for want of a field", slot,
                                  problem.initial_file->name()));
    }
    const Vector values = scalar.data().initial(from_file);
    copy(values.space(), scalar.values(), values);
    finish_stream(ranks(), execution_);
  }
}

/// From the latest level alone.
void Flow::State::begin() {
  const Vector& given = stepper.with_boundary(time());
  fingerprint_ = fingerprint_of(given, given);
  check_converged(stepper.start(accuracy(least_part)), 0);
  look();
  const double guess = control_.guess_first(crossing_rate_);
  check_converged(stepper.find_first_pressure(guess, accuracy(1)), 0);
  first_step_ = control_.settle_first(guess);
  look();
}

bool Flow::State::has_reached(double wanted) const {
  constexpr double part_of_step = 1e-6;
  return time() >= wanted - part_of_step * last.size;
}

void Flow::State::advance() {
  refuse_if_failed();
  failed_ = true;  // Until the step is whole.
  const bool is_first = stepper.history().depth() == 1;
  const double size = is_first ? first_step_ : next_step();
  if (has_reached(averages.start())) averages.add(stepper, time(), last.size, size);
  last.size = size;
  std::ranges::fill(last.iterations, 0);
  if (is_first) {
    // The first pieces have a lower order. Whole steps would leave their error in all that follows.
    take_piece(size * least_part, least_part);
    for (int pieces = 1; pieces < 64; pieces *= 2)
      take_piece(size * least_part * pieces, least_part);
  } else {
    take_piece(size, 1);
  }
  ++last.number;
  last.cfl = last.size * crossing_rate_;
  add_to_digest();
  failed_ = false;
}

/// It may leave `part` of a step's error.
void Flow::State::take_piece(double size, double part) {
  const Fingerprint before = fingerprint_;
  const std::vector<SolveResult> results = stepper.step(size, crossing_rate_, accuracy(part));
  look();
  check_for_blow_up(size, before);
  PhaseListener::announce_end(Phase::checks);
  for (std::size_t index = 0; index < results.size(); ++index) {
    check_converged(results[index], index);
    last.iterations[index] += results[index].iterations;
    last.total_iterations[index] += results[index].iterations;
  }
}

void Flow::State::set_force(const ConstVectorField& arrays) {
  refuse_if_failed();
  if (!force_input_) force_input_.emplace(domain, "the force", PointSet::in_regions(fluid_, "all"));
  force_input_->read(arrays, stepper.force_arrays());
  if (stepper.history().depth() == 1) begin();
}

void Flow::State::set_inflow(const ConstVectorField& arrays) {
  constexpr auto given = FlowCondition::Kind::velocity;
  refuse_if_failed();
  together(ranks(), [&] {
    const auto kind_of = [](const ConditionOnFaces& one) { return one.condition.kind; };
    if (std::ranges::count(conditions_, given, kind_of) > 0) return;
    throw InputError("an inflow needs faces with a given velocity, and the flow has none");
  });
  if (!inflow_input_) {
    inflow_input_.emplace(domain, "the inflow", faces_of(fluid_, conditions_, given));
  }
  inflow_input_->read(arrays, stepper.inflow_arrays());
  if (stepper.history().depth() == 1) begin();
}

Accuracy Flow::State::accuracy(double part) const {
  return {part * options_.tolerance, fingerprint_.speed, fingerprint_.change};
}

Fingerprint Flow::State::fingerprint_of(const Vector& u, const Vector& before) {
  return take_fingerprint(totals_, u, before, stepper.history().pressure, space_.mass(), keys_);
}

void Flow::State::look() {
  const History& history = stepper.history();
  fingerprint_ = fingerprint_of(history.levels.values[0], history.levels.values[1]);
  crossing_rate_ = space_.crossing_rate(stepper.velocity());
  for (CarriedScalar& scalar : stepper.scalars()) scalar.look(keys_of_whole_);
  control_.follow(fingerprint_.speed);
  last.time = history.clock.time;
  last.kinetic_energy = fingerprint_.energy / fluid_.volume();
  if (stepper.flow_rate()) last.bulk_force = stepper.flow_rate().value().force();
}

void Flow::State::add_to_digest() {
  std::vector<double> parts{time(), fingerprint_.hashes[0], fingerprint_.hashes[1]};
  for (const CarriedScalar& scalar : stepper.scalars()) {
    std::ranges::copy(scalar.fingerprint().hashes, std::back_inserter(parts));
  }
  digest_ = XXH3_64bits_withSeed(parts.data(), std::span(parts).size_bytes(), digest_);
  last.digest = fmt::format("{:016x}", digest_);
}

std::string Flow::State::solve_name(std::size_t index) const {
  if (index < 2) return index == 0 ? "pressure" : "velocity";
  return vocabulary.names().fields[first_scalar + index - 2];
}

void Flow::State::check_converged(const SolveResult& result, std::size_t index) {
  if (result.converged) return;
  throw FlowFailure(
      fmt::format("the solve for {}{} did not converge in {} iterations, at t = {:.6g}; give a "
                  "shorter step or a larger tolerance, or a mesh with less stretched elements",
                  index < 2 ? "the " : "", solve_name(index), result.iterations, time()));
}

/// A viscous flow can be stable at any CFL number, so a large one alone proves nothing.
void Flow::State::check_for_blow_up(double size, const Fingerprint& before) {
  constexpr double unstable_cfl = 10;
  constexpr double explosive_growth = 3;
  constexpr double collapse = 1e-9;
  const bool is_finite = std::isfinite(fingerprint_.energy);
  const bool explodes =
      size * crossing_rate_ > unstable_cfl && stepper.history().depth() == 3 &&
      fingerprint_.change > explosive_growth * std::max(before.speed, before.change);
  const bool is_sound = is_finite && !explodes && last.size > collapse * first_step_;
  const auto lost = std::ranges::find_if(stepper.scalars(), [](const CarriedScalar& scalar) {
    return !(std::abs(scalar.fingerprint().integral) < HUGE_VAL &&
             scalar.fingerprint().values.magnitude() < 1e100);
  });
  if (is_sound && lost == stepper.scalars().end()) return;
  stepper.check_data();
  if (is_sound) {
    throw FlowFailure(fmt::format(
        "{} blew up in step {}, at t = {:.6g}, with the CFL number at {:.3g} {}; give a shorter "
        "step, also if its source reacts faster than that",
        lost->name(), last.number + 1, time(), last.size * crossing_rate_,
        space_.fastest_place(stepper.velocity())));
  }
  const Vector& culprit = stepper.history().levels.values[is_finite ? 0 : 1];
  throw FlowFailure(fmt::format(
      "the flow blew up in step {}, at t = {:.6g}: its CFL number reached {:.3g} {}; give a {}, or "
      "more elements or a higher order there",
      last.number + 1, time(), last.size * space_.crossing_rate(culprit),
      space_.fastest_place(culprit),
      options_.cfl == 0 ? "shorter step, or cfl = 0.5 in its place" : "lower cfl"));
}

void Flow::State::refuse_if_failed() const {
  if (failed_) throw FlowFailure("the flow has failed in a step; start again from a checkpoint");
}

}  // namespace lockstep
