// Boost.JSON's compiled part. It is alone in its object file, so that the linker can pass it over
// in a game that links Boost.JSON itself.
#include <boost/json/src.hpp>
