#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.h"

int main(int argc, char** argv) { return Catch::Session().run(argc, argv); }

// SystemC's shared library refers to this name even when the program has its own main.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 0; }
