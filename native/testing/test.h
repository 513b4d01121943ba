// Every test file includes doctest through this header, so that all have the same settings.
#pragma once

// This makes assertions quicker to compile and to run.
#define DOCTEST_CONFIG_SUPER_FAST_ASSERTS
#include <doctest/doctest.h>

#include "testing/throws.h"
