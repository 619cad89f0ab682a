# With hidden symbols the library has its own copy of every type's description.
add_library(ecs_plugin SHARED plugin/plugin.cpp)
tickwire_defaults(ecs_plugin)
set_target_properties(ecs_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(ecs_plugin PRIVATE tickwire::ecs)

tickwire_tests(ecs LIBRARIES tickwire::ecs registry_cases ecs_plugin)

tickwire_mistake(SystemMistake NoMistakeCompiles systems.cpp ecs
  "")
tickwire_mistake(SystemMistake ComponentByValue systems.cpp ecs
  "take a component as")
tickwire_mistake(SystemMistake GenericLambda systems.cpp ecs
  "a system must be a function")
tickwire_mistake(SystemMistake WritingToAConstRegistry systems.cpp ecs
  "this registry is read-only")
tickwire_mistake(SystemMistake NameAsAComponent systems.cpp ecs
  "a string literal is not a component")
