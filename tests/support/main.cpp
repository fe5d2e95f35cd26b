#include <cstdlib>

#include <doctest/doctest.h>

int main(int argc, char** argv) {
  // Results must not depend on the machine, and a failure must come back on the next run.
  setenv("TZ", "UTC", 1);
  setenv("RC_PARAMS", "seed=1 max_success=300", 0);
  return doctest::Context(argc, argv).run();
}
