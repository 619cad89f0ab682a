# The other tests of this folder are part of project_tests.
tickwire_compile_test(Version1.ItsApiCompiles api/version_1.cpp harness)
