#include "request/report.hpp"

#include <lockstep/mesh/survey.hpp>
#include <lockstep/version.hpp>

namespace lockstep::cli {

Report describe(const Space& space) {
  Report labels = Report::object();
  std::int64_t labelled = 0;
  for (const auto& [name, faces] : space.label_counts()) {
    labels[name] = faces;
    labelled += faces;
  }
  return {
      {"elements", space.total_element_count()},
      {"order", space.order()},
      {"nodes", space.total_node_count()},
      {"boundary_faces", space.has_labels() ? std::ssize(space.labelled_faces("all")) : labelled},
      {"labels", labels},
      {"volume", space.volume()}};
}

Report describe_with_survey(const Space& space) {
  const Mesh& mesh = space.mesh();
  const MeshSurvey survey = survey_mesh(mesh, space.order());
  const auto [affine, trilinear, curved] = survey.shape_counts;
  Report report = describe(space);
  report["regions"] = Report::object();
  for (const auto& [name, elements] : space.region_counts()) report["regions"][name] = elements;
  report["dimension"] = mesh.dimension;
  report["bounding_box"] = {{"min", survey.bounding_box.low}, {"max", survey.bounding_box.high}};
  report["geometry"] = {{"affine", affine}, {"trilinear", trilinear}, {"curved", curved}};
  report["aspect_ratio"] = survey.largest_aspect_ratio;
  Report& worst = report["worst_element"];
  worst["element"] = survey.worst.element + 1;
  if (!mesh.element_tags.empty()) worst["tag"] = mesh.element_tags[survey.worst.element];
  worst["scaled_jacobian"] = survey.worst.scaled_jacobian;
  worst["at"] = survey.worst.at;
  return report;
}

Report describe(const Solution& solution, std::optional<double> error, const Report& monitors) {
  Report report = describe(solution.space);
  report["iterations"] = solution.iterations;
  report["converged"] = solution.converged;
  report["initial_residual"] = solution.initial_residual;
  report["residual"] = solution.residual;
  report["estimated_error"] = solution.estimated_error;
  report["imbalance"] = solution.imbalance;
  report["integral"] = solution.integral;
  report["min"] = solution.min;
  report["max"] = solution.max;
  if (error) report["error_max"] = *error;
  if (!monitors.empty()) report["monitors"] = monitors;
  report["digest"] = solution.digest;
  report["arithmetic_version"] = arithmetic_version;
  report["backend"] = backend_name(solution.backend);
  report["ranks"] = solution.space.ranks().size();
  report["setup_seconds"] = solution.setup_seconds;
  report["solve_seconds"] = solution.solve_seconds;
  return report;
}

}  // namespace lockstep::cli
