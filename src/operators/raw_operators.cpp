#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include <lockstep/error.hpp>

#include "operators/call_check.hpp"
#include "operators/forms/cdtp.hpp"
#include "operators/forms/convect.hpp"
#include "operators/forms/derivative.hpp"
#include "operators/forms/helmholtz.hpp"
#include "operators/forms/weak_divergence.hpp"
#include "operators/forms/weak_gradient.hpp"
#include "operators/raw_tables.hpp"
#include "runtime/gpu_choice.hpp"

namespace lockstep {

using namespace internal;

namespace {

std::vector<double> host_copy(const Execution& execution, const char* name, ConstField array,
                              int size) {
  if (std::ssize(array) != size) {
    throw InputError(fmt::format("{} has {} values, but needs {}", name, array.size(), size));
  }
  std::vector<double> values(size);
  copy_bytes(execution, values.data(), array.data(), array.size_bytes());
  return values;
}

/// A call whose output says how many elements there are.
class RawCall : public CallCheck {
 public:
  RawCall(const char* name, const RawOperators& operators, Field out)
      : CallCheck(name, operators.execution(), std::ssize(out)),
        operators_(operators),
        points_(std::ssize(out)) {
    const int cube = operators.tables().cube;
    if (points_ % cube != 0 || points_ / cube > std::numeric_limits<std::int32_t>::max()) {
      throw InputError(
          fmt::format("{}: out has {} values, which is not up to 2^31 - 1 elements of {} each",
                      name, points_, cube));
    }
  }

  StoredCofactors stored(std::span<const Cofactors> axes,
                         const double* inverse_jacobians = nullptr) const {
    StoredCofactors result{
        {}, inverse_jacobians, operators_.tables().weights.data(), operators_.tables().cube};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      result.cofactors[axis] = inputs("cofactors", axes[axis]);
    }
    return result;
  }

  RawMetric metric(const MetricFactors& factors, const double* masses) const {
    constexpr std::array<int, 6> all_positions{0, 1, 2, 3, 4, 5};
    if (factors.positions && !std::ranges::is_permutation(*factors.positions, all_positions)) {
      throw InputError("helmholtz: the positions of interleaved factors must be 0 to 5, each once");
    }
    RawMetric result{{}, factors.positions ? 6 : 1, masses};
    for (int factor = 0; factor < 6; ++factor) {
      const double* array =
          input("factors", factors.arrays[factors.positions ? 0 : factor], result.stride);
      result.factors[factor] =
          factors.positions && array != nullptr ? array + (*factors.positions)[factor] : array;
    }
    return result;
  }

  template <class F>
  void run(const F& form, const Operands<double>& operands) const {
    run_on(operators_.execution(), FormJob<F>{operators_.tables().job(points_), form, operands});
  }

 private:
  const RawOperators& operators_;
  std::int64_t points_;
};

}  // namespace

RawOperators::Tables::Tables(const ReferenceElement& element, const Execution& execution) {
  check_order(element.order);
  const int n = element.order + 1;
  cube = n * n * n;
  for (const ConstField given : element.derivatives) {
    // Fortran's layout of a matrix is C's of its transpose.
    Basis& basis = bases.emplace_back(element.order,
                                      host_copy(execution, "a derivative matrix", given, n * n));
    if (!element.transposed) std::swap(basis.derivative, basis.transposed);
    matrices.push_back(Buffer<double>::copy_of(execution, basis.derivative));
  }
  weights = Buffer<double>::copy_of(
      execution, host_copy(execution, "the array of weights", element.weights, cube));
}

ElementJob RawOperators::Tables::job(std::int64_t points) const {
  return {{&bases[0], &bases[1], &bases[2]},
          {.derivative = {matrices[0].data(), matrices[1].data(), matrices[2].data()}},
          {static_cast<std::int32_t>(points / cube)}};
}

RawOperators::RawOperators(const ReferenceElement& element, const Execution& execution)
    : execution_(on_present_gpu(resolve(execution))),
      tables_(std::make_shared<Tables>(element, execution_)) {}

RawOperators RawOperators::on(Stream stream) const {
  RawOperators moved = *this;
  moved.execution_.stream = stream;
  return moved;
}

void RawOperators::cdtp(Field out, ConstField x, const Cofactors& cofactors) const {
  RawCall call("cdtp", *this, out);
  double* target = call.output("out", out);
  call.run(CdtpForm<StoredCofactors>{{call.stored({&cofactors, 1})}},
           {.values = {{call.input("x", x)}}, .out = {{target}}});
}

void RawOperators::weak_divergence(Field out, const ConstVectorField& vector,
                                   const AllCofactors& cofactors) const {
  RawCall call("weak_divergence", *this, out);
  double* target = call.output("out", out);
  call.run(WeakDivergenceForm<StoredCofactors>{{call.stored(cofactors)}},
           {.values = call.inputs("vector", vector), .out = {{target}}});
}

void RawOperators::weak_gradient(const VectorField& out, ConstField u,
                                 const AllCofactors& cofactors) const {
  RawCall call("weak_gradient", *this, out[0]);
  const auto targets = call.outputs("out", out);
  call.run(WeakGradientForm<StoredCofactors>{{call.stored(cofactors)}},
           {.differentiated = {{call.input("u", u)}}, .out = targets});
}

void RawOperators::derivative(Field out, ConstField u, const Cofactors& cofactors,
                              ConstField inverse_jacobian) const {
  RawCall call("derivative", *this, out);
  double* target = call.output("out", out);
  const StoredCofactors geometry =
      call.stored({&cofactors, 1}, call.input("inverse_jacobian", inverse_jacobian));
  call.run(DerivativeForm<StoredCofactors>{{geometry}},
           {.differentiated = {{call.input("u", u)}}, .out = {{target}}});
}

void RawOperators::convect(Field out, ConstField u, const ConstVectorField& velocity,
                           const AllCofactors& cofactors, ConstField inverse_jacobian) const {
  RawCall call("convect", *this, out);
  double* target = call.output("out", out);
  const StoredCofactors geometry =
      call.stored(cofactors, call.input("inverse_jacobian", inverse_jacobian));
  call.run(ConvectForm<StoredCofactors>{{geometry}},
           {{{call.input("u", u)}}, call.inputs("velocity", velocity), {{target}}});
}

void RawOperators::helmholtz(Field out, ConstField u, const MetricFactors& factors,
                             const PointwiseCoefficient& h1) const {
  // A zero h2 reads no mass, and u is an array of the right size.
  helmholtz(out, u, factors, h1, 0.0, u);
}

void RawOperators::helmholtz(Field out, ConstField u, const MetricFactors& factors,
                             const PointwiseCoefficient& h1, const PointwiseCoefficient& h2,
                             ConstField mass) const {
  RawCall call("helmholtz", *this, out);
  double* target = call.output("out", out);
  const Operands<double> operands{.differentiated = {{call.input("u", u)}}, .out = {{target}}};
  call.run(HelmholtzForm<RawMetric>{{call.metric(factors, call.input("mass", mass))},
                                    {call.coefficient("h1", h1), call.coefficient("h2", h2)}},
           operands);
}

}  // namespace lockstep
