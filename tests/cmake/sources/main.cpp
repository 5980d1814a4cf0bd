// Runs the calls that PARTS lists, such as `RUN(a) RUN(b)`, and exits with the first bad status.

extern "C" {
int a();
int b();
int c();
int forward();
}

#define RUN(part) \
  if (const int status = part(); status != 0) return status;

int main() { PARTS }
