// PyTorch's tensors. Their __dlpack__ is Python code that costs more than all the rest of a call,
// so they come through DLPack's table of C functions or, before PyTorch 2.10, through to_dlpack.
#include "bindings/python/dlpack.hpp"
#include "bindings/python/libraries.hpp"

namespace lockstep::python {
namespace {

/// What code from torch.compile allocates with, in a third of the usual time; or None.
nb::object quick_allocator(nb::handle module, const char* name) {
  nb::object found = nb::borrow(module);
  for (const char* part : {"_C", "_dynamo", "guards", name}) {
    found = nb::getattr(found, part, nb::none());
  }
  return found;
}

class Torch : public Library {
 public:
  explicit Torch(nb::handle module)
      : module_(nb::borrow(module)),
        exchange_(dlpack::exchange_of(module.attr("Tensor"))),
        allocate_on_host_(quick_allocator(module, "_empty_strided_cpu")),
        allocate_on_gpu_(quick_allocator(module, "_empty_strided_cuda")),
        is_negated_(module.attr("Tensor").attr("is_neg")),
        dtypes_([this](const char* name) { return nb::getattr(module_, name); }) {}

  void describe(Array& array) const override {
    if (is_true(nb::getattr(array.object, "requires_grad")) &&
        is_true(module_.attr("is_grad_enabled")())) {
      throw_type_error("it requires grad, which Lockstep does not compute; use .detach()");
    }
    array.negated = is_true(is_negated_(array.object));
    describe_memory(array);
  }

  void allocate(Array& array, const Array& like, const Sizes& shape, Type type) const override {
    if (const nb::handle quick = like.device == host ? allocate_on_host_ : allocate_on_gpu_;
        !quick.is_none()) {
      Sizes strides;
      set_row_major_strides(strides, shape, 1);
      array.object = quick(tuple_of(shape), tuple_of(strides), dtypes_[type]);
      describe_memory(array);
      // PyTorch may have put off a change of its current GPU, and then goes by that.
      if (array.device == like.device) return;
    }
    array.object = like.object.attr("new_empty")(tuple_of(shape), nb::arg("dtype") = dtypes_[type]);
    describe_memory(array);
  }

  Stream current_stream(Device gpu) const override {
    void* stream = nullptr;
    if (exchange_ == nullptr) {
      stream = address_in(module_.attr("cuda").attr("current_stream")(gpu), "cuda_stream");
    } else if (exchange_->current_stream(nb::device::cuda::value, gpu, &stream) != 0) {
      throw nb::python_error();
    }
    return static_cast<Stream>(stream);
  }

  bool sums_unsigned() const override { return false; }

 private:
  void describe_memory(Array& array) const {
    if (exchange_ == nullptr)
      return dlpack::describe(array, module_.attr("to_dlpack")(array.object));
    dlpack::Tensor tensor;
    if (exchange_->view(array.object.ptr(), &tensor) != 0) throw nb::python_error();
    dlpack::describe(array, tensor);
  }

  nb::object module_;
  const dlpack::Exchange* exchange_;
  nb::object allocate_on_host_;
  nb::object allocate_on_gpu_;
  nb::object is_negated_;
  TypeObjects dtypes_;
};

}  // namespace

std::unique_ptr<Library> make_torch(nb::handle module) { return std::make_unique<Torch>(module); }

}  // namespace lockstep::python
