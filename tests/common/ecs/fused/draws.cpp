// Is compiled as a game may be: optimized, and free to fuse multiplications with additions.
#include <cmath>
#include <iostream>
#include <tickwire/random.hpp>

namespace {

[[maybe_unused]] constexpr int skipped = 77;

#ifdef __x86_64__
[[gnu::target("fma")]]
#endif
[[gnu::flatten, gnu::noinline]] double
draw(tickwire::Random& random, double low, double high) {
  return random.real(low, high);
}

}  // namespace

int main() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("fma")) return skipped;
#endif
  const volatile double low = -3.7;
  const volatile double high = 11.3;
  tickwire::Random random(1);
  tickwire::Random twin(1);
  int wrong = 0;
  int telling = 0;
  for (int i = 0; i < 1000; ++i) {
    const double unit = std::ldexp(static_cast<double>(twin() >> 11U), -53);
    const volatile double product = (high - low) * unit;
    const double expected = low + product;
    wrong += draw(random, low, high) != expected ? 1 : 0;
    telling += std::fma(high - low, unit, low) != expected ? 1 : 0;
  }
  std::cout << wrong << " draws are wrong, of " << telling << " that fusing would change\n";
  return wrong == 0 && telling > 0 ? 0 : 1;
}
