// It only has to compile. A game may include all of windows.h before Tickwire.
#include <windows.h>

// MinGW's library does not expect these two macros, and MSVC's does. So it comes before them.
#include <bits/stdc++.h>

#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
// MinGW leaves this one to the resource compiler.
#define small char

#include "public_headers.hpp"
