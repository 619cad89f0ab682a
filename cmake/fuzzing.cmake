# The flags of the fuzz preset. They optimize at as little compile time as they can.
set(tickwire_unchecked ${PROJECT_SOURCE_DIR}/tests/fuzz/ignored.txt)
add_compile_options(
  -O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS
  "SHELL:-mllvm -fast-isel" -Wno-unused-command-line-argument
  -fsanitize=address,undefined,fuzzer-no-link -fsanitize-address-use-after-return=never
  # Undefined behaviour shows as a deadly signal, with its stack. vptr cannot trap.
  -fsanitize-trap=undefined -fno-sanitize=vptr,object-size
  -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls
  -fsanitize-ignorelist=${tickwire_unchecked} -fsanitize-coverage-ignorelist=${tickwire_unchecked})
add_link_options(-fsanitize=address,undefined)
