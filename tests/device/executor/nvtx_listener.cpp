#include "nvtx_listener.hpp"

#include <cstdlib>

#if __has_include(<nvtx3/nvToolsExt.h>)
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

namespace {

thread_local std::optional<std::string> heard;

int push(const char* name) {
  if (heard) *heard += name + std::string("(");
  return 0;
}

int pop() {
  if (heard) *heard += ")";
  return 0;
}

int attach(NvtxGetExportTableFunc_t table_of) {
  NvtxFunctionTable slots = nullptr;
  unsigned size = 0;
  static_cast<const NvtxExportTableCallbacks*>(table_of(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &slots, &size);
  *slots[NVTX_CBID_CORE_RangePushA] = reinterpret_cast<NvtxFunctionPointer>(push);
  *slots[NVTX_CBID_CORE_RangePop] = reinterpret_cast<NvtxFunctionPointer>(pop);
  return 1;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): NVTX looks for it.
NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr = attach;

std::optional<std::string> nvtx_ranges_of(const std::function<void()>& work) {
  if (std::getenv("NVTX_INJECTION64_PATH") != nullptr) return std::nullopt;  // A real one wins.
  heard = "";
  work();
  std::optional<std::string> all;
  all.swap(heard);
  return all;
}
#else
std::optional<std::string> nvtx_ranges_of(const std::function<void()>& /*work*/) { return {}; }
#endif
