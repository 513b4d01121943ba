// This is the `main` of every test program.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include "testing/test.h"
