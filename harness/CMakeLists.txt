tickwire_library(harness PUBLIC tickwire_server tickwire_client INTERNAL server client net)

# With the C library's objects and a game, these make a module for Python.
file(GLOB sources CONFIGURE_DEPENDS module/*.cpp)
add_library(tickwire_game_objects OBJECT ${sources})
add_library(tickwire::game_objects ALIAS tickwire_game_objects)
tickwire_c_objects(tickwire_game_objects)
target_include_directories(tickwire_game_objects PRIVATE src)
target_link_libraries(tickwire_game_objects PRIVATE $<BUILD_INTERFACE:tickwire_harness_internal>)
