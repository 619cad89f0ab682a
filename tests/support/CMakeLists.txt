add_library(test_support STATIC process.cpp scratch_folder.cpp)
tickwire_defaults(test_support)
