# The other tests of this folder are part of project_tests. Those of tests/client/bindings and
# tests/client/web check the released names of the C library, C#, Python and TypeScript.
tickwire_compile_test(Version1.ItsApiCompiles api/version_1.cpp harness)
tickwire_compile_test(Version1Point1.ItsApiCompiles api/version_1_1.cpp harness)
tickwire_compile_test(Version1Point1.ItsBinaryInterfaceStays api/version_1_1_c.cpp c
                      -I${PROJECT_SOURCE_DIR}/harness/module)
