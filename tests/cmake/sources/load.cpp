// Loads each module that MODULES lists, as Python does, and runs its `a()`.
#include <dlfcn.h>

#include <cstdio>
#include <initializer_list>

int main() {
  for (const char* path : {MODULES}) {
    void* module = dlopen(path, RTLD_NOW);
    if (module == nullptr) {
      std::puts(dlerror());
      return 1;
    }
    const int status = reinterpret_cast<int (*)()>(dlsym(module, "a"))();
    if (status != 0) return status;
  }
}
