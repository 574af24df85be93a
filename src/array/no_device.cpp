// Takes the place of the device.cu files in a build without CUDA.
#include <lockstep/array/backend.hpp>
#include <lockstep/array/matmul.hpp>
#include <lockstep/error.hpp>

#include "array/axes/engine.hpp"

namespace lockstep::array::backend {
namespace {

[[noreturn]] void refuse() { throw DeviceError("this Lockstep was built without CUDA"); }

}  // namespace

template <Real T>
T Device<T>::reduce(const Operands<T>& /*operands*/, Stream /*stream*/) {
  refuse();
}

template <Real T>
void Device<T>::reduce_async(const Operands<T>& /*operands*/, T* /*result*/, Stream /*stream*/) {
  refuse();
}

template <Real T>
void Device<T>::accumulate(const Operands<T>& /*operands*/, ExactSum* /*sum*/, Stream /*stream*/) {
  refuse();
}

template <Real T>
void Device<T>::scan(Scan /*kind*/, std::span<const T> /*in*/, std::span<T> /*out*/,
                     Stream /*stream*/) {
  refuse();
}

template struct Device<float>;
template struct Device<double>;

std::unique_ptr<Engine> make_gpu_engine(Stream /*stream*/) { refuse(); }

}  // namespace lockstep::array::backend

void lockstep::array::matmul(OnDevice /*device*/, MatrixView<const double> /*a*/,
                             MatrixView<const double> /*b*/, MatrixView<double> /*c*/,
                             const MatmulOptions& /*options*/) {
  backend::refuse();
}

void lockstep::array::matmul(OnDevice /*device*/, MatrixView<const float> /*a*/,
                             MatrixView<const float> /*b*/, MatrixView<float> /*c*/,
                             const MatmulOptions& /*options*/) {
  backend::refuse();
}
