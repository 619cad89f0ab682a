tickwire_leave_out(unused TICKWIRE_TBB src/threads/arena_tbb.cpp src/threads/arena_absent.cpp)
tickwire_library(ecs PUBLIC Boost::headers EXCLUDE ${unused})
if(TICKWIRE_TBB)
  target_link_libraries(tickwire_ecs PRIVATE TBB::tbb)
  # ThreadSanitizer cannot see into the library, and would take its tasks for races. Unoptimized,
  # the file would share inline functions, such as std::atomic's, with files that are instrumented.
  set(unseen -fno-sanitize=thread,vptr $<$<CONFIG:Debug>:-O2>)
  set_source_files_properties(src/threads/arena_tbb.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU,Clang>:${unseen}>")
endif()
