// Plain C++ between a program and its device code.
extern "C" int a();
extern "C" int forward() { return a(); }
