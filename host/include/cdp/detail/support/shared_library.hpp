// The driver's libraries, loaded at run time, so that a program starts where they are missing.
#pragma once

#if defined(_WIN32)
// As <windows.h> declares them, whose macros must not reach users' code.
struct HINSTANCE__;
extern "C" __declspec(dllimport) HINSTANCE__* __stdcall LoadLibraryA(const char*);
extern "C" __declspec(dllimport) long long(__stdcall* __stdcall GetProcAddress(HINSTANCE__*,
                                                                               const char*))();
#else
#include <dlfcn.h>
#endif

namespace cdp::detail {

/// It stays loaded, which makes opening it again a mere look-up.
class shared_library {
 public:
  /// The status of a function that is missing. It is also the driver's own, "not found".
  static constexpr int missing = 500;

  shared_library([[maybe_unused]] const char* on_linux, [[maybe_unused]] const char* on_windows) {
#if defined(_WIN32)
    handle_ = LoadLibraryA(on_windows);
#else
    handle_ = dlopen(on_linux, RTLD_LAZY | RTLD_LOCAL);
#endif
  }

  /// One that returns 0 for success, or `missing`.
  template <class Pointer>
  class function;

  template <class Status, class... Parameters>
  class function<Status (*)(Parameters...)> {
   public:
    function(const shared_library& library, const char* name)
        : address_(library.handle_ == nullptr ? nullptr : library.find(name)) {}

    int operator()(Parameters... arguments) const {
      using pointer = Status (*)(Parameters...);
      return address_ == nullptr
                 ? missing
                 : static_cast<int>(reinterpret_cast<pointer>(address_)(arguments...));
    }

   private:
    void* address_;
  };

  /// For a function with no header to give its type. The arguments must have its parameters' types.
  template <class... Arguments>
  int operator()(const char* name, Arguments... arguments) const {
    return function<int (*)(Arguments...)>(*this, name)(arguments...);
  }

 private:
  void* find(const char* name) const {
#if defined(_WIN32)
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HINSTANCE__*>(handle_), name));
#else
    return dlsym(handle_, name);
#endif
  }

  void* handle_;
};

}  // namespace cdp::detail
