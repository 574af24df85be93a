#include <lockstep/flow.hpp>

#include <lockstep/coop/float_mode.hpp>

#include "comm/failure.hpp"
#include "flow/profile.hpp"
#include "flow/slice.hpp"
#include "flow/state.hpp"
#include "runtime/gpu_choice.hpp"

namespace lockstep {

using namespace internal;

namespace {

/// As `collectively`, on the GPU and in the library's rounding mode. All ranks meet a FlowFailure
/// alike, so it passes as it is.
template <class Work>
void enter(const Communicator& ranks, const Execution& execution, const Work& work) {
  const StrictFloatMode mode;
  const detail::CurrentGpu gpu(gpu_of(execution));
  std::optional<std::string> failure;
  collectively(ranks, [&] {
    try {
      work();
    } catch (const FlowFailure& error) {
      failure = error.what();
    }
  });
  if (failure) throw FlowFailure(*failure);
}

template <class Work>
void enter(const NodeSpace& nodes, const Work& work) {
  enter(nodes.space().ranks(), nodes.execution(), work);
}

template <class Work>
auto result_of(const NodeSpace& nodes, const Work& work) {
  std::optional<decltype(work())> result;
  enter(nodes, [&] { result = work(); });
  return std::move(result.value());
}

}  // namespace

Flow::Flow(const Space& space, const FlowProblem& problem, const FlowOptions& options) {
  enter(space.ranks(), options.execution, [&] {
    state_ = std::make_unique<State>(space, problem, options);
    state_->start_from(problem);
  });
}

Flow::Flow(const Space& space, const FlowProblem& problem, const FlowOptions& options,
           const std::filesystem::path& checkpoint) {
  enter(space.ranks(), options.execution, [&] {
    state_ = std::make_unique<State>(space, problem, options);
    state_->restore(checkpoint);
  });
}

Flow::Flow(Flow&&) noexcept = default;
Flow& Flow::operator=(Flow&&) noexcept = default;
Flow::~Flow() = default;

void Flow::advance(std::int64_t steps) {
  enter(nodes(), [&] {
    for (std::int64_t step = 0; step < steps; ++step) state_->advance();
  });
}

void Flow::set_force(const ConstVectorField& force) {
  enter(nodes(), [&] { state_->set_force(force); });
}

void Flow::set_inflow(const ConstVectorField& velocity) {
  enter(nodes(), [&] { state_->set_inflow(velocity); });
}

bool Flow::has_reached(double time) const noexcept { return state_->has_reached(time); }
const FlowStep& Flow::last_step() const noexcept { return state_->last; }
const std::vector<std::string>& Flow::notes() const noexcept { return state_->notes; }
const std::string& Flow::restored_digest() const noexcept { return state_->restored_digest; }
const NodeSpace& Flow::nodes() const noexcept { return state_->domain.whole().nodes(); }

Vector Flow::velocity() const {
  return result_of(nodes(), [&] { return state_->stepper.velocity_everywhere(); });
}

Vector Flow::pressure() const {
  return result_of(nodes(), [&] { return state_->stepper.fields_everywhere()[3]; });
}

Vector Flow::scalar(const std::string& name) const {
  for (const CarriedScalar& one : state_->stepper.scalars()) {
    if (one.name() == name) return one.values();
  }
  throw InputError("the flow has no scalar '" + name + "'");
}

Readings Flow::read_monitors() const {
  return result_of(nodes(),
                   [&] { return state_->observer.read_monitors(state_->stepper, state_->time()); });
}

FlowMeasures Flow::measure() const {
  return result_of(nodes(),
                   [&] { return state_->observer.measure(state_->stepper, state_->time()); });
}

std::vector<double> Flow::evaluate(const std::string& formula) const {
  return result_of(nodes(), [&] {
    return state_->observer.evaluate(formula, state_->stepper.fields_everywhere(), state_->time());
  });
}

Slice Flow::slice(const SliceRequest& request) const {
  Slice slice = result_of(nodes(), [&] {
    return make_slice(state_->domain, state_->vocabulary, state_->stepper, request);
  });
  slice.read = [on = nodes(), read = slice.read] { return result_of(on, read); };
  return slice;
}

std::vector<double> Flow::averaged_times() const {
  std::vector<double> times;
  for (const Averages::Average& one : state_->averages.all()) {
    times.push_back(Averages::covered(one, state_->last.size));
  }
  return times;
}

std::vector<double> Flow::average(const std::string& name) const {
  return result_of(nodes(), [&] {
    return state_->averages.read(name, state_->stepper, state_->time(), state_->last.size);
  });
}

std::vector<CsvColumn> Flow::profile(const std::string& coordinate,
                                     const std::vector<std::string>& names) const {
  return result_of(nodes(), [&] {
    together(state_->ranks(), [&] {
      state_->vocabulary.parse("the coordinate of a profile", coordinate, FlowFormula::coefficient);
    });
    const std::vector<double> places = evaluate(coordinate);
    const Profile profile(nodes().space(), places);
    std::vector<CsvColumn> columns{{coordinate, profile.fit(places)}};
    for (const std::string& name : names) columns.push_back({name, profile.fit(average(name))});
    return columns;
  });
}

void Flow::save(const std::filesystem::path& path) const {
  enter(nodes(), [&] { state_->save(path); });
}

}  // namespace lockstep
