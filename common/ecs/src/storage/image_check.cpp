#include "storage/image_check.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "storage/storage.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {
namespace {

[[noreturn]] void refuse_image(const std::string& cause) {
  throw Error("the saved registry is inconsistent: " + cause);
}

class ImageChecker {
 public:
  explicit ImageChecker(const Image& image) : image_(image) {}

  void run() {
    check_generations();
    boost::unordered_flat_set<Key> keys;
    std::vector<std::uint32_t> named;
    for (const Image::Uid& each : image_.uids) {
      check_key(keys, each.uid, "uid");
      if (each.entity == 0) refuse_image("the global entity has a uid");
      named.push_back(each.entity);
    }
    check_entities(named, "the list of uids");
    for (const Image::Components& pool : image_.pools) {
      check_entities(pool.entities, check_type(pool.type, pool.name, "component "));
    }
    keys.clear();
    for (const Image::Tagged& tagged : image_.tags) {
      check_entities(tagged.entities, check_key(keys, tagged.tag, "tag"));
    }
    keys.clear();
    for (const Image::Relations& relations : image_.relations) {
      check_pairs(relations.pairs, check_key(keys, relations.tag, "relation"));
      if (relations.tag == is_a) check_inheritance(relations.pairs);
    }
    types_.clear();
    for (const Image::Links& links : image_.links) {
      check_pairs(links.pairs, check_type(links.type, links.name, "link "));
    }
  }

 private:
  void check_generations() {
    const std::vector<std::uint32_t>& generations = image_.generations;
    if (generations.size() > Access::max_entities) refuse_image("it has too many entities");
    for (const std::uint32_t generation : generations) {
      if (generation > EntityId::max_generation + 1) refuse_image("a generation is out of range");
      alive_.push_back(generation <= EntityId::max_generation);
    }
    for (const std::uint32_t index : image_.free) {
      if (!alive(index)) refuse_image("free index " + std::to_string(index) + " is not usable");
      alive_[index] = false;
    }
    if (!alive(0) || generations[0] != EntityId::global().generation()) {
      refuse_image("it has no global entity");
    }
    seen_.resize(generations.size());
  }

  bool alive(std::uint32_t index) const { return index < alive_.size() && alive_[index]; }

  void check_alive(std::uint32_t index, const std::string& what) const {
    if (!alive(index)) refuse_image(what + " names no entity at index " + std::to_string(index));
  }

  static std::string check_key(boost::unordered_flat_set<Key>& keys, const Key& key,
                               const std::string& kind) {
    if (key.empty()) refuse_image("a " + kind + " is empty");
    std::string what = kind + " " + key.to_string();
    if (!keys.insert(key).second) refuse_image(what + " appears twice");
    return what;
  }

  std::string check_type(const ComponentType& type, const Key& name, const std::string& kind) {
    std::string what = kind + component_text(type, name);
    if (type.construct == nullptr) throw Error("cannot restore " + what + ": it has no default");
    if (!types_[type].insert(name).second) refuse_image(what + " appears twice");
    return what;
  }

  void check_entities(const std::vector<std::uint32_t>& entities, const std::string& what) {
    for (const std::uint32_t index : entities) {
      check_alive(index, what);
      if (seen_[index]) refuse_image(what + " names index " + std::to_string(index) + " twice");
      seen_[index] = true;
    }
    for (const std::uint32_t index : entities) seen_[index] = false;
  }

  void check_pairs(std::vector<Image::Pair> pairs, const std::string& what) const {
    for (const auto& [origin, target] : pairs) {
      check_alive(origin, what);
      check_alive(target, what);
    }
    std::sort(pairs.begin(), pairs.end());
    if (std::adjacent_find(pairs.begin(), pairs.end()) != pairs.end()) {
      refuse_image(what + " joins the same entities twice");
    }
  }

  void check_inheritance(const std::vector<Image::Pair>& pairs) const {
    std::vector<std::uint32_t> parents(alive_.size(), no_entity);
    for (const auto& [child, parent] : pairs) {
      if (parents[child] != no_entity) refuse_image("an entity has two IsA targets");
      parents[child] = parent;
    }
    // A walk that meets its own trail is a cycle. One that meets an older trail ends well.
    std::vector<std::uint32_t> trails(alive_.size(), no_entity);
    for (std::uint32_t start = 0; start < parents.size(); ++start) {
      std::uint32_t at = start;
      for (; at != no_entity && trails[at] == no_entity; at = parents[at]) trails[at] = start;
      if (at != no_entity && trails[at] == start) refuse_image("IsA forms a cycle");
    }
  }

  const Image& image_;
  std::vector<bool> alive_;
  std::vector<bool> seen_;
  boost::unordered_flat_map<ComponentType, boost::unordered_flat_set<Key>> types_;
};

}  // namespace

void check_image(const Image& image) { ImageChecker(image).run(); }

}  // namespace tickwire::detail
