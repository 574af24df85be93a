#include "flow/node_formula.hpp"

#include <fmt/format.h>

#include "comm/failure.hpp"
#include "comm/streams.hpp"
#include "field/node_space_data.hpp"

namespace lockstep::internal {

std::vector<double> sample_at_start(const NamedFormula& named, const PointSet& points,
                                    Allowed allowed, int threads) {
  const SpatialFunction function = on_space(points.space, named.formula, {{"t", 0.0}});
  std::vector<double> values;
  together(points.space.ranks(), [&] {
    values = Datum{points.space.data(), named.name, function, allowed}.sample(points, threads);
  });
  return values;
}

NodeFormula::NodeFormula(const FlowSpace& space, const Vocabulary& vocabulary,
                         const NamedFormula& named, const PointSet& points, Weighing weighing,
                         const std::vector<std::int32_t>* listed)
    : space_(space),
      name_(fmt::format("{}, {},", named.name, named.formula.text())),
      varies_in_time_(named.mentions("t")),
      uses_fields_(vocabulary.uses_fields(named.formula)),
      formula_(std::in_place, space.nodes(), points, named.name, named.formula, vocabulary.names()),
      to_nodes_(std::in_place, space, points, weighing, listed),
      values_(space.execution(), to_nodes_->size()) {
  if (varies_in_time_ || uses_fields_) return;
  at(0);
  // The mean of a constant may be rounded.
  if (const auto constant = named.formula.constant(); constant && weighing == Weighing::mean) {
    values_.upload(std::vector(values_.size(), *constant));
  }
  finish_stream(space.ranks(), space.execution());
  formula_.reset();
  to_nodes_.reset();
}

const Buffer<double>& NodeFormula::at(double time, const Fields& fields) {
  if (formula_ && (uses_fields_ || time_ != time)) {
    to_nodes_.value().from_points(values_.data(), formula_->at(time, fields).data());
  }
  time_ = time;
  return values_;
}

Vector NodeFormula::vector_at(double time, const Fields& fields) {
  return on_nodes(space_.nodes(), at(time, fields));
}

void NodeFormula::check() const {
  for (const double sign : {-1.0, 1.0}) {
    const double bound =
        extreme_on_backend(space_.ranks(), space_.execution(), values_.span(), sign);
    if (sign * bound < HUGE_VAL) continue;
    together(space_.ranks(), [&] {
      throw InputError(
          fmt::format("{} is not finite everywhere at t = {}", name_, time_.value_or(0)));
    });
  }
}

}  // namespace lockstep::internal
