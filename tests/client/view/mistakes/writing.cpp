#include <tickwire/client.hpp>

struct Health {
  int amount;
};

int use(tickwire::Client& client) {
  int total = client.registry()["boss"].get<Health>().amount;
  client.registry().each([&](const Health& health) { total += health.amount; });
#if defined(WriteCreate)
  client.registry().create(Health{1});
#elif defined(WriteSet)
  client.registry()["boss"].set(Health{1});
#elif defined(WriteAssign)
  client.registry()["boss"].get<Health>().amount = 1;
#elif defined(WriteDestroy)
  client.entity()->destroy();
#elif defined(WriteEach)
  client.registry().each([](Health& health) { health.amount = 1; });
#elif defined(WriteAddTag)
  client.registry().global().add_tag("won");
#elif defined(WriteHookHandle)
  client.on_create([](tickwire::Entity entity) { entity.destroy(); });
#endif
  return total;
}
