#include "tickwire/ecs.hpp"

struct Body {
  float x;
};

void play(tickwire::Systems& systems, tickwire::Entity entity, const tickwire::Registry& mirror) {
  systems.add("right", [](Body& body) { ++body.x; });
  mirror.each([](tickwire::ConstEntity, const Body&) {});
  entity.set_named("hp", 5);
#if defined(ComponentByValue)
  systems.add("wrong", [](Body body) { ++body.x; });
#elif defined(GenericLambda)
  systems.add("wrong", [](auto& body) { ++body.x; });
#elif defined(WritingToAConstRegistry)
  mirror.each([](Body& body) { ++body.x; });
#elif defined(NameAsAComponent)
  entity.set("hp", 5);
#endif
}
