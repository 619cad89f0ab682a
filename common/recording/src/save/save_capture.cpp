// Copies a registry, and encodes the copy.
#include <limits>
#include <set>
#include <vector>

#include "tickwire/detail/access.hpp"
#include "tickwire/v1/save.pb.h"

#include "recording/save/save_file.hpp"
#include "recording/save/save_slot.hpp"
#include "save/save_container.hpp"
#include "save/save_values.hpp"
#include "schema/typed/encoder.hpp"
#include "schema/wire/key_codec.hpp"

namespace tickwire::detail {
namespace {

/// Removes the pools or links that are not saved, and notes those that should have been.
template <class Group>
void keep_saved_types(const LocalSchema& schema, std::vector<Group>& groups,
                      std::set<std::string_view>& undeclared) {
  std::erase_if(groups, [&](const Group& group) {
    if (schema.find(TypeKind::component, group.type)) return false;
    if (!schema.transient(group.type)) undeclared.insert(group.type.name);
    return true;
  });
}

void put_saved_values(const LocalSchema& schema, const Key& name, const StagedValues& values,
                      v1::Save::Values& out) {
  const TypeNumber type = schema.find(TypeKind::component, values.type())->number;
  const Encoder encoder{schema, type};
  out.set_type(type);
  key_to_proto(name, *out.mutable_name());
  std::string& messages = *out.mutable_messages();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t start = messages.size();
    encoder.encode(values.at(i), messages);
    out.add_sizes(static_cast<std::uint32_t>(messages.size() - start));
  }
}

v1::Save::Relations& add_saved_pairs(const std::vector<Image::Pair>& pairs, v1::Save& save) {
  v1::Save::Relations& out = *save.add_relations();
  for (const auto& [origin, target] : pairs) {
    out.add_origins(origin);
    out.add_targets(target);
  }
  return out;
}

void put_saved_structure(const Image& image, v1::Save& save) {
  save.mutable_generations()->Add(image.generations.begin(), image.generations.end());
  save.mutable_free()->Add(image.free.begin(), image.free.end());
  for (const Image::Uid& uid : image.uids) {
    v1::Save::Uid& out = *save.add_uids();
    out.set_entity(uid.entity);
    key_to_proto(uid.uid, *out.mutable_uid());
  }
  for (const Image::Tagged& tagged : image.tags) {
    v1::Save::Tag& out = *save.add_tags();
    key_to_proto(tagged.tag, *out.mutable_tag());
    out.mutable_entities()->Add(tagged.entities.begin(), tagged.entities.end());
  }
  for (const Image::Relations& relations : image.relations) {
    key_to_proto(relations.tag, *add_saved_pairs(relations.pairs, save).mutable_tag());
  }
}

}  // namespace

struct CapturedSave::Contents {
  LocalSchema schema;
  std::string room;
  Image image;
  /// Parallel to those of the image.
  std::vector<StagedValues> pools;
  std::vector<StagedValues> links;
};

CapturedSave::CapturedSave(const Registry& registry, const Schema& declared, std::string room) {
  const LocalSchema schema{declared, SchemaForm::full};
  Contents contents{schema, std::move(room), Access::capture(registry), {}, {}};
  std::set<std::string_view> undeclared;
  keep_saved_types(schema, contents.image.pools, undeclared);
  keep_saved_types(schema, contents.image.links, undeclared);
  if (!undeclared.empty()) {
    std::string names;
    for (const std::string_view name : undeclared)
      names.append(names.empty() ? "" : ", ").append(name);
    throw Error("cannot save: the schema does not have " + names +
                "; declare each with component<T>(name), or leave it out with transient<T>()");
  }
  // The schema's description of a type can copy it, and a pool's may not.
  const auto copyable = [&](const ComponentType& type) {
    return schema.find(TypeKind::component, type)->type;
  };
  for (const Image::Components& pool : contents.image.pools) {
    contents.pools.emplace_back(*copyable(pool.type), pool.entities.size())
        .add_copies(Access::find_pool(registry, pool.type, pool.name)->at(0), pool.entities.size());
  }
  for (const Image::Links& links : contents.image.links) {
    StagedValues& values = contents.links.emplace_back(*copyable(links.type), links.pairs.size());
    for (const auto& [origin, target] : links.pairs) {
      values.add_copies(Access::find_link(registry, Access::id_at(registry, origin), links.type,
                                          links.name, Access::id_at(registry, target)),
                        1);
    }
  }
  contents_ = std::make_shared<Contents>(std::move(contents));
}

std::string CapturedSave::encode() const {
  const auto& [schema, room, image, pools, links] = *contents_;
  v1::Save save;
  schema.wire().to_proto(*save.mutable_schema());
  put_saved_structure(image, save);
  for (std::size_t i = 0; i < pools.size(); ++i) {
    v1::Save::Pool& out = *save.add_pools();
    out.mutable_entities()->Add(image.pools[i].entities.begin(), image.pools[i].entities.end());
    put_saved_values(schema, image.pools[i].name, pools[i], *out.mutable_values());
  }
  for (std::size_t i = 0; i < links.size(); ++i) {
    put_saved_values(schema, image.links[i].name, links[i],
                     *add_saved_pairs(image.links[i].pairs, save).mutable_values());
  }
  save.set_room(room);
  if (save.ByteSizeLong() > std::size_t{std::numeric_limits<int>::max()}) {
    throw Error("cannot save: the world takes more than 2 GiB");
  }
  return pack_save(save.SerializeAsString());
}

void CapturedSave::write(const std::filesystem::path& path) const {
  write_save_file(path, encode());
}

}  // namespace tickwire::detail
