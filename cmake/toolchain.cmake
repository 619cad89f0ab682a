# How Tickwire builds itself. A project that has Tickwire inside it makes these choices instead.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

find_program(TICKWIRE_CCACHE ccache)
if(TICKWIRE_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${TICKWIRE_CCACHE})
endif()

# Unoptimized programs are large, and are linked after every edit.
if(CMAKE_BUILD_TYPE STREQUAL "Debug")
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=mold TICKWIRE_HAS_MOLD)
  if(TICKWIRE_HAS_MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
endif()
