// Gather-scatter.
#include <fmt/core.h>

#include <lockstep/gather_scatter.hpp>

#include "bindings/python/bindings.hpp"
#include "bindings/python/host_arrays.hpp"
#include "bindings/python/per_device.hpp"
#include "bindings/python/ranks.hpp"
#include "bindings/python/turns.hpp"

namespace lockstep::python {
namespace {

Combine combine_of(nb::handle op) {
  const std::string name = nb::isinstance<nb::str>(op) ? text_of(op) : "";
  if (name == "sum") return Combine::sum;
  if (name == "product") return Combine::product;
  if (name == "min") return Combine::min;
  if (name == "max") return Combine::max;
  throw InputError(
      fmt::format("op must be 'sum', 'product', 'min' or 'max', not {}", nb::repr(op).c_str()));
}

template <class T>
PointArrays point_arrays(const std::vector<Array>& arrays) {
  if (arrays.size() == 1) return arrays[0].values<T>();
  return {arrays[0].values<T>(), arrays[1].values<T>(), arrays[2].values<T>()};
}

class BoundGatherScatter {
 public:
  BoundGatherScatter(const Communicator& ranks, const HostArray<std::int64_t>& ids,
                     const HostArray<std::int64_t>& keys, const Execution& execution,
                     bool zero_is_unshared)
      : ranks_(ranks),
        shape_(ids.shape_ptr(), ids.shape_ptr() + ids.ndim()),
        entries_(static_cast<std::int64_t>(ids.size())),
        exchanges_(execution, [ranks, zero_is_unshared, ids = vector_of(ids),
                               keys = vector_of(keys)](const Execution& on) {
          return GatherScatter(ranks, ids, keys, on, {zero_is_unshared});
        }) {
    // Bad keys show now, and not in the first call.
    const Device device = execution.backend == Backend::cuda ? current_gpu() : host;
    without_gil([&] { exchanges_.on(device, nullptr); });
  }

  void apply(const nb::args& given, nb::handle op) {
    const std::scoped_lock turn(turns_);
    Call call("apply", Accepted::real);
    Combine combine{};
    std::vector<Array> arrays;
    check_mpi_is_running(ranks_);
    try {
      combine = combine_of(op);
      arrays = arrays_of(call, given);
    } catch (const std::exception& error) {
      // To agree on errors first would make every exchange wait for all ranks.
      ranks_.abandon(error.what());
      throw;
    }
    call.run([&](ReleasedGil&) {
      GatherScatter& exchange = exchanges_.for_call(call);
      exchange.set_stream(call.stream());
      exchange.apply(combine, arrays[0].type == Type::float32 ? point_arrays<float>(arrays)
                                                              : point_arrays<double>(arrays));
      // Only this tells whether the other ranks' values came.
      if (ranks_.size() > 1) exchange.synchronize();
    });
  }

 private:
  std::vector<Array> arrays_of(Call& call, const nb::args& given) const {
    if (given.size() != 1 && given.size() != 3) {
      throw_type_error(fmt::format("apply takes one array or three, not {}", given.size()));
    }
    constexpr std::array<std::string_view, 3> names{"the array", "the second array",
                                                    "the third array"};
    std::vector<Array> arrays;
    for (const nb::handle object : given) {
      const Array& array = call.writable(names.at(arrays.size()), object);
      if (array.shape != Sizes{entries_}) call.require_shape(array, shape_);
      arrays.push_back(call.to_update(array));
    }
    exchanges_.check(call);
    return arrays;
  }

  Communicator ranks_;
  Sizes shape_;
  std::int64_t entries_;
  PerDevice<GatherScatter> exchanges_;
  Turns turns_;
};

}  // namespace

void bind_gather_scatter(nb::module_& module) {
  using Ids = const HostArray<std::int64_t>&;
  nb::class_<BoundGatherScatter>(module, "GatherScatter")
      .def(nb::init<const Communicator&, Ids, Ids, const Execution&, bool>(), "ranks"_a, "ids"_a,
           "keys"_a, "execution"_a, "zero_is_unshared"_a)
      .def("apply", &BoundGatherScatter::apply, "arrays"_a, "op"_a.none() = "sum",
           "Gives each copy of a point the 'sum', 'product', 'min' or 'max' of all its copies.\n\n"
           "It works in place, on one array of float32 or float64, or on three at once.");
}

}  // namespace lockstep::python
