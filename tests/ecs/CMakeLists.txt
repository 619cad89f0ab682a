# With hidden symbols the library has its own copy of every type's description.
add_library(ecs_plugin SHARED plugin/plugin.cpp)
tickwire_defaults(ecs_plugin)
set_target_properties(ecs_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(ecs_plugin PRIVATE tickwire::ecs)

tickwire_tests(ecs LIBRARIES tickwire::ecs registry_cases ecs_plugin)

# Each mistake in mistakes/systems.cpp must give exactly one compile error, which says `expected`.
function(tickwire_ecs_mistake name expected)
  add_test(NAME SystemMistake.${name} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
    -D${name} -I${PROJECT_SOURCE_DIR}/common/ecs/include
    ${CMAKE_CURRENT_SOURCE_DIR}/mistakes/systems.cpp)
  if(expected)
    set_tests_properties(SystemMistake.${name} PROPERTIES LABELS compile
      PASS_REGULAR_EXPRESSION "tickwire: ${expected}" FAIL_REGULAR_EXPRESSION "error:.*error:")
  endif()
endfunction()
tickwire_ecs_mistake(NoMistakeCompiles "")
tickwire_ecs_mistake(ComponentByValue "take a component as")
tickwire_ecs_mistake(GenericLambda "a system must be a function")
tickwire_ecs_mistake(WritingToAConstRegistry "this registry is read-only")
tickwire_ecs_mistake(NameAsAComponent "a string literal is not a component")
