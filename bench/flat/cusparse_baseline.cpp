#include "flat_variants.hpp"

#if defined(CDP_HAS_CUSPARSE)
#include <cusparse.h>

#include <cdp/memory.hpp>
#include <stdexcept>

namespace bench {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
  }
}

class product {
 public:
  product(const sparse_product& job, cudaStream_t stream) {
    check(cusparseCreate(&library_));
    check(cusparseSetStream(library_, stream));
    check(cusparseCreateConstCsr(&a_, job.rows, job.columns, job.items, job.offset, job.column,
                                 job.value, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    check(cusparseCreateConstDnVec(&x_, job.columns, job.x, CUDA_R_32F));
    check(cusparseCreateDnVec(&y_, job.rows, job.y, CUDA_R_32F));
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    storage_ = cdp::device_buffer<char>(bytes);
  }
  product(const product&) = delete;
  product& operator=(const product&) = delete;
  ~product() {
    cusparseDestroyDnVec(y_);
    cusparseDestroyDnVec(x_);
    cusparseDestroySpMat(a_);
    cusparseDestroy(library_);
  }

  void run() { call(cusparseSpMV, storage_.data()); }

 private:
  template <class Function, class Last>
  void call(Function* function, Last* last) const {
    constexpr float one = 1;
    constexpr float zero = 0;
    check(function(library_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_, x_, &zero, y_, CUDA_R_32F,
                   CUSPARSE_SPMV_CSR_ALG1, last));
  }

  cusparseHandle_t library_ = nullptr;
  cusparseConstSpMatDescr_t a_ = nullptr;
  cusparseConstDnVecDescr_t x_ = nullptr;
  cusparseDnVecDescr_t y_ = nullptr;
  cdp::device_buffer<char> storage_;
};

}  // namespace

std::optional<variant> product_cusparse(const sparse_product& job, cudaStream_t stream) {
  const auto own = std::make_shared<product>(job, stream);
  return variant{"cusparse", {{"", [own] { own->run(); }}}};
}

}  // namespace bench
#else
std::optional<bench::variant> bench::product_cusparse(const sparse_product& /*job*/,
                                                      cudaStream_t /*stream*/) {
  return std::nullopt;
}
#endif
