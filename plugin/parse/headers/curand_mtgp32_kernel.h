// Stands in where cuRAND is not installed. Clang includes this header in every CUDA source, and
// needs nothing from it.
#pragma once
