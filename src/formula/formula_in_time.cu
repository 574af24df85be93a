// A call moves 8 bytes a point for the result, and for each field and each part in space.
#include "formula/formula_in_time.hpp"

#include <algorithm>

#include <lockstep/error.hpp>
#include <lockstep/for_each.hpp>
#include "runtime/gpu_choice.hpp"

namespace lockstep::internal {
namespace {

using namespace formula;
using Input = FormulaInTime::Input;

struct Run {
  const Step* code;
  std::size_t steps;
  const Input* inputs;
  double* out;

  LOCKSTEP_DEVICE void operator()(std::int64_t point) const {
    const auto read = [&](int k) {
      return inputs[k].array ? inputs[k].array[point] : inputs[k].value;
    };
    out[point] = detail::canonical(run(code, code + steps, read));
  }
};

/// Inputs travel as a kernel's argument, since the source of a copy could not be reused at once.
struct Send {
  static constexpr int batch = 32;

  Input* to;
  Input inputs[batch] = {};

  LOCKSTEP_DEVICE void operator()(std::int64_t k) const { to[k] = inputs[k]; }
};

void run_on_host(const Program& part, const Input* inputs, int threads, std::span<double> out) {
  const Run pass{part.code.data(), part.code.size(), inputs, out.data()};
  for_each({Backend::cpu, threads}, std::ssize(out), pass);
}

}  // namespace

FormulaInTime::FormulaInTime(const Execution& execution, const Formula& formula,
                             std::int64_t points, const std::vector<std::string>& fields,
                             const Tabulate& tabulate, const std::string& time)
    : execution_(on_present_gpu(resolve(execution))), runner_(execution_), points_(points) {
  std::vector<Varies> variables;
  for (const std::string& name : formula.variables()) {
    const bool is_field = std::find(fields.begin(), fields.end(), name) != fields.end();
    variables.push_back(is_field ? in_both : name == time ? in_time : in_space);
    if (variables.back() == in_both) fields_.push_back(name);
  }
  split_ = split(formula.data(), variables);

  const Execution host{Backend::cpu, execution_.threads};
  if (needs_host() && detail::runs_kernels(execution_)) {
    runner_ = host;
    copies_.resize(fields_.size() + 1);
    for (Buffer<double>& copy : copies_) copy = {host, points};
  }
  inputs_.resize(variables.size());
  for (const Program& part : split_.parts) {
    Buffer<double> values;
    if (split_.inputs[inputs_.size()] == in_space) {
      values = Buffer<double>::copy_of(runner_, tabulate(formula_of(part, formula)));
      if (values.size() != points) throw InputError("one value is needed for each point");
    }
    inputs_.push_back({parts_.emplace_back(values).data()});
  }
  code_ = Buffer<Step>::copy_of(runner_, split_.rest.code);
  sent_inputs_ = {runner_, std::ssize(inputs_)};
}

void FormulaInTime::evaluate(double time, std::span<const double* const> fields, double* out) {
  if (fields.size() != fields_.size()) throw InputError("one array is needed for each field");
  const std::size_t bytes = points_ * sizeof(double);
  const std::size_t variables = inputs_.size() - split_.parts.size();
  for (std::size_t k = 0, field = 0; k < inputs_.size(); ++k) {
    if (split_.inputs[k] == in_time && k < variables) {
      inputs_[k].value = time;
    } else if (split_.inputs[k] == in_time) {
      run_on_host(split_.parts[k - variables], inputs_.data(), 1, {&inputs_[k].value, 1});
    } else if (split_.inputs[k] == in_both) {
      if (!copies_.empty()) copy_bytes(execution_, copies_[field].data(), fields[field], bytes);
      inputs_[k].array = copies_.empty() ? fields[field] : copies_[field].data();
      ++field;
    }
  }
  for (std::int64_t first = 0; first < sent_inputs_.size(); first += Send::batch) {
    const auto count = std::min<std::int64_t>(sent_inputs_.size() - first, Send::batch);
    Send send{sent_inputs_.data() + first};
    std::copy_n(&inputs_[first], count, send.inputs);
    for_each(runner_, count, send);
  }
  double* result = copies_.empty() ? out : copies_.back().data();
  for_each(runner_, points_,
           Run{code_.data(), split_.rest.code.size(), sent_inputs_.data(), result});
  if (result != out) copy_bytes(execution_, out, result, bytes);
}

}  // namespace lockstep::internal
