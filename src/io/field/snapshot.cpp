#include <fmt/core.h>

#include <optional>

#include <lockstep/agreement.hpp>
#include <lockstep/coop/float_mode.hpp>
#include <lockstep/snapshot.hpp>

#include "comm/collectives.hpp"
#include "comm/failure.hpp"
#include "formula/variables.hpp"
#include "io/field/numbering.hpp"
#include "io/field/on_mesh.hpp"
#include "io/field/resampler.hpp"
#include "io/field/same_file.hpp"
#include "space/space_data.hpp"

namespace lockstep {

using namespace internal;

namespace {

using Values = std::vector<double>;
constexpr std::string_view axes = "xyz";

bool is_coordinate(const std::string& name) { return name == "x" || name == "y" || name == "z"; }

/// What a name in a formula stands for.
struct Variable {
  std::string field;
  std::optional<std::size_t> along;  ///< The axis of a derivative.
  std::shared_ptr<const Values> stored;
  std::optional<SpatialFunction> of_space;  ///< In its place, for a coordinate and the like.

  explicit Variable(const std::string& name) : field(name) {
    if (name.size() < 5 || name.front() != 'd' || axes.find(name.back()) == axes.npos) return;
    if (!name.substr(0, name.size() - 1).ends_with("_d")) return;
    field = name.substr(1, name.size() - 4);
    along = axes.find(name.back());
  }
};

/// Evaluates a formula on one element after another, from any thread.
struct Evaluator {
  Formula formula;
  std::vector<Variable> variables;
  Space space;
  field::Resampler resampler;
  std::int64_t stored_points;

  void operator()(const ElementPoints& at, std::span<double> out) const {
    const StrictFloatMode mode;
    Scratch scratch;
    std::vector<Values> arrays(variables.size());
    std::vector<std::span<const double>> views(variables.size());
    for (std::size_t k = 0; k < variables.size(); ++k) {
      if (const auto& function = variables[k].of_space) {
        arrays[k].resize(out.size());
        function->evaluate_on(at, arrays[k]);
      } else {
        arrays[k] = at_all_points(variables[k], at.element, scratch);
        if (!at.indices.empty()) arrays[k] = pick(arrays[k], at.indices);
      }
      views[k] = arrays[k];
    }
    formula.evaluate_with(views, out);
  }

  /// What several derivatives in one element share.
  struct Scratch {
    std::optional<ElementGeometry> geometry;
    std::map<std::string, std::array<Values, 3>> slopes;
  };

  Values at_all_points(const Variable& variable, std::int64_t element, Scratch& scratch) const {
    const auto given = std::span(*variable.stored).subspan(element * stored_points, stored_points);
    if (!variable.along) return resampler.values(given);
    if (!scratch.geometry) {
      const Space::Data& data = space.data();
      scratch.geometry.emplace(data.mesh, data.basis).measure(element, data.shapes[element]);
    }
    auto& slopes = scratch.slopes[variable.field];
    if (slopes[0].empty()) slopes = resampler.slopes(given);
    Values derivative(space.points_per_element());
    for (std::size_t point = 0; point < derivative.size(); ++point) {
      double sum = 0;
      for (int axis = 0; axis < 3; ++axis) {
        sum += scratch.geometry->cofactor[axis][*variable.along][point] * slopes[axis][point];
      }
      derivative[point] = sum / scratch.geometry->jacobian[point];
    }
    return derivative;
  }

  static Values pick(const Values& all, std::span<const int> indices) {
    Values picked(indices.size());
    std::ranges::transform(indices, picked.begin(), [&](int index) { return all.at(index); });
    return picked;
  }
};

/// Collective. One rank searches the series, which may be long.
std::optional<FieldFile> file_with_coordinates(const FieldFile& file, const Communicator& ranks) {
  if (file.has("x")) return file;
  std::optional<FieldFile> found;
  std::string name;
  together(ranks, [&] {
    if (ranks.rank() == 0) found = file.file_with_coordinates();
    if (found) name = found->name();
  });
  broadcast(ranks, name);
  together(ranks, [&] {
    if (!found && !name.empty()) found.emplace(name);
  });
  return found;
}

void check_coordinates_for(const FieldFile& file, const FieldFile& located, const Mesh& part,
                           const field::Elements& elements) try {
  field::check_coordinates(located, part, elements);
} catch (const InputError& error) {
  if (file.has("x")) throw;
  throw InputError(fmt::format("{} has no coordinates of its own, and continues the series of {}",
                               file.name(), error.what()));
}

}  // namespace

Snapshot::Snapshot(FieldFile file, Space space) : file_(std::move(file)), space_(std::move(space)) {
  const StrictFloatMode mode;
  const Communicator& ranks = space_.ranks();
  field::check_same_file(ranks, file_);
  const field::Numbering numbering = field::Numbering::of(space_);
  together(ranks, [&] { field::check_counts(file_, space_.mesh(), space_.total_element_count()); });
  elements_ = numbering.ids;
  const std::optional<FieldFile> located = file_with_coordinates(file_, ranks);
  if (!located) return;
  const field::Elements& accepted =
      numbering.first_accepted(*located, [&](const field::Elements& elements) {
        together(ranks, [&] { check_coordinates_for(file_, *located, space_.mesh(), elements); });
      });
  if (numbering.may_be_by_place(file_)) elements_ = accepted;
}

std::vector<std::string> Snapshot::variables_of(const std::vector<std::string>& fields) {
  std::vector<std::string> others = fields;
  std::erase_if(others, is_coordinate);
  return with_derivatives(others);
}

std::shared_ptr<const Values> Snapshot::load(const std::string& field) {
  if (const auto found = loaded_.find(field); found != loaded_.end()) return found->second;
  auto values = std::make_shared<Values>();
  together(space_.ranks(), [&] {
    const bool is_out_of_plane = field == "w" && file_.has("u") && !file_.has("w");
    *values = is_out_of_plane ? Values(elements_.size() * file_.points_per_element())
                              : field::read_for(file_, field, space_.mesh(), elements_);
  });
  return loaded_[field] = values;
}

SpatialFunction Snapshot::function(const Formula& formula) {
  const StrictFloatMode mode;
  if (std::ranges::all_of(formula.variables(), is_coordinate)) return formula;
  check_same(space_.ranks(), {{"the formula", formula.text()}});
  std::vector<Variable> variables;
  for (const std::string& name : formula.variables()) {
    Variable& variable = variables.emplace_back(name);
    variable.of_space = variable_of_space(space_, name);
    if (!variable.of_space) variable.stored = load(variable.field);
  }
  return {space_, Evaluator{formula,
                            std::move(variables),
                            space_,
                            {file_.order(), file_.dimension(), space_.order()},
                            file_.points_per_element()}};
}

SpatialFunction Snapshot::function(const std::string& formula) {
  std::vector<std::string> fields = file_.fields();
  if (file_.has("u") && !file_.has("w")) fields.emplace_back("w");
  return function(Formula(formula, variables_of(fields)));
}

Values Snapshot::values(const std::string& formula) {
  const SpatialFunction sampled = function(formula);
  const std::int64_t points = space_.points_per_element();
  Values all(space_.element_count() * points);
  ElementGeometry geometry(space_.mesh(), space_.data().basis);
  const auto& position = geometry.position;
  for (std::int64_t element = 0; element < space_.element_count(); ++element) {
    geometry.locate(element);
    sampled.evaluate_on({element, {}, {position[0], position[1], position[2]}},
                        std::span(all).subspan(element * points, points));
  }
  return all;
}

}  // namespace lockstep
