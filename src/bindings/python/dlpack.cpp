#include "bindings/python/dlpack.hpp"

namespace lockstep::python::dlpack {
namespace {

Device device_of(const Tensor& tensor) {
  switch (tensor.device.device_type) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
      return host;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
      return tensor.device.device_id;
    default:
      throw_type_error("it is neither on the host nor on an NVIDIA GPU");
  }
}

std::optional<Type> type_of(nb::dlpack::dtype dtype) {
  using Code = nb::dlpack::dtype_code;
  const int bits = dtype.bits;
  if (dtype.lanes != 1 || (bits != 8 && bits != 16 && bits != 32 && bits != 64))
    return std::nullopt;
  const auto code = static_cast<Code>(dtype.code);
  if (code == Code::Float && bits > 8)
    return bits == 64 ? Type::float64 : bits == 32 ? Type::float32 : Type::float16;
  if (code == Code::Int || code == Code::UInt) return integer_type(code == Code::Int, bits / 8);
  if (code == Code::Bfloat && bits == 16) return Type::bfloat16;
  if (code == Code::Bool && bits == 8) return Type::boolean;
  return std::nullopt;
}

}  // namespace

const Exchange* exchange_of(nb::handle type) {
  constexpr const char* name = "dlpack_exchange_api";
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return nullptr;
  const auto* exchange = static_cast<const Exchange*>(PyCapsule_GetPointer(capsule.ptr(), name));
  while (exchange != nullptr && exchange->major_version != 1) exchange = exchange->older;
  return exchange != nullptr && exchange->view != nullptr ? exchange : nullptr;
}

void describe(Array& array, const Tensor& tensor) {
  array.device = device_of(tensor);
  array.set_type(type_of(tensor.dtype));
  array.data = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  array.shape.resize(tensor.ndim, boost::container::default_init);
  array.strides.resize(tensor.ndim, boost::container::default_init);
  for (int axis = 0; axis < tensor.ndim; ++axis) {
    array.shape[axis] = tensor.shape[axis];
    if (tensor.strides != nullptr) array.strides[axis] = tensor.strides[axis] * array.value_bytes();
  }
  if (tensor.strides == nullptr) {
    set_row_major_strides(array.strides, array.shape, array.value_bytes());
  }
}

void describe(Array& array, nb::handle capsule) {
  // It points at a structure that begins with the tensor.
  const void* tensor = PyCapsule_GetPointer(capsule.ptr(), "dltensor");
  if (tensor == nullptr) throw nb::python_error();
  describe(array, *static_cast<const Tensor*>(tensor));
}

}  // namespace lockstep::python::dlpack
