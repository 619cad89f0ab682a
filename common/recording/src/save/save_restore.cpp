// Reads a save, and puts it into a registry.
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "tickwire/detail/access.hpp"
#include "tickwire/detail/footprint.hpp"
#include "tickwire/v1/save.pb.h"

#include "recording/save/save_file.hpp"
#include "save/save_container.hpp"
#include "save/save_parts.hpp"
#include "save/save_values.hpp"
#include "schema/json/json_text.hpp"
#include "schema/typed/decoder.hpp"
#include "schema/wire/key_codec.hpp"

namespace tickwire::detail {
namespace {

/// Decodes everything before it touches the registry, so that a bad save changes nothing.
class Restoration {
 public:
  Restoration(const v1::Save& save, const WireSchema& saved, const LocalSchema& schema,
              MemoryLimit limit)
      : saved_(saved), schema_(schema), limit_(limit) {
    limit.require(static_cast<std::size_t>(save.generations_size()) <= limit.indices(),
                  "the list of entities");
    image_.generations.assign(save.generations().begin(), save.generations().end());
    image_.free.assign(save.free().begin(), save.free().end());
    for (const v1::Save::Uid& uid : save.uids()) {
      image_.uids.push_back({uid.entity(), key_from_proto(uid.uid())});
    }
    for (const v1::Save::Tag& tag : save.tags()) {
      spend(std::uint64_t{edge_footprint} * static_cast<std::uint64_t>(tag.entities_size() + 1));
      image_.tags.push_back(
          {key_from_proto(tag.tag()), {tag.entities().begin(), tag.entities().end()}});
    }
    for (const v1::Save::Pool& pool : save.pools()) {
      if (!stage(pool.values(), pool.entities_size(), pools_)) continue;
      spend_on_pages(pool);
      image_.pools.push_back({pools_.back().type(),
                              key_from_proto(pool.values().name()),
                              {pool.entities().begin(), pool.entities().end()}});
    }
    for (const v1::Save::Relations& relations : save.relations()) read_relations(relations);
  }

  std::vector<std::string> apply(Registry& registry) {
    std::vector<KeptVariable> kept = take_unsaved_variables(registry);
    const auto put_back = [&] {
      for (KeptVariable& variable : kept) {
        const Pool& pool = Access::pool(registry, variable.value.type(), variable.name);
        variable.value.move_out(0, pool.find(EntityId::global().index()));
      }
    };
    try {
      Access::restore(registry, image_);
    } catch (...) {
      put_back();
      throw;
    }
    move_values_in(registry);
    for (KeptVariable& variable : kept) {
      Access::set(registry, EntityId::global(),
                  Access::pool(registry, variable.value.type(), variable.name),
                  variable.value.at(0));
    }
    return {dropped_.begin(), dropped_.end()};
  }

 private:
  struct KeptVariable {
    Key name;
    StagedValues value;
  };

  /// Counts what the registry will take.
  void spend(std::uint64_t bytes) {
    spent_ += bytes;
    limit_.require(spent_ <= limit_.bytes(), "the saved registry");
  }

  void spend_on_pages(const v1::Save::Pool& pool) {
    if (pool.entities().empty()) return spend(sizeof(Pool));
    const std::uint64_t reach =
        std::min<std::uint64_t>(*std::max_element(pool.entities().begin(), pool.entities().end()),
                                image_.generations.size());
    const auto count = static_cast<std::uint64_t>(pool.entities_size());
    spend(sizeof(Pool) + (count == 1 ? 0 : reach / 128) +
          std::min(count, reach / 1024 + 1) * pool_page_footprint);
  }

  void read_relations(const v1::Save::Relations& relations) {
    spend(std::uint64_t{edge_footprint} * static_cast<std::uint64_t>(relations.origins_size() + 1));
    require_consistent(relations.origins_size() == relations.targets_size());
    std::vector<Image::Pair> pairs;
    pairs.reserve(static_cast<std::size_t>(relations.origins_size()));
    for (int i = 0; i < relations.origins_size(); ++i) {
      pairs.emplace_back(relations.origins(i), relations.targets(i));
    }
    if (!relations.has_values()) {
      image_.relations.push_back({key_from_proto(relations.tag()), std::move(pairs)});
    } else if (stage(relations.values(), relations.origins_size(), links_)) {
      image_.links.push_back(
          {links_.back().type(), key_from_proto(relations.values().name()), std::move(pairs)});
    }
  }

  /// Adds to `staged`, or returns false if the type is dropped.
  bool stage(const v1::Save::Values& saved, int count, std::vector<StagedValues>& staged) {
    require_components(saved, count, saved_);
    const std::optional<TypeNumber> local = schema_.wire().match(saved_, saved.type());
    if (!local) {
      dropped_.insert("component " + saved_.types()[saved.type()].name);
      return false;
    }
    const Decoder& decoder = decoders_
                                 .try_emplace(saved.type(), saved_, saved.type(), schema_, *local,
                                              ValueAllowance{limit_.bytes(), limit_.bytes()})
                                 .first->second;
    dropped_.insert(decoder.dropped().begin(), decoder.dropped().end());
    spend(static_cast<std::uint64_t>(count) * schema_.types()[*local].type->size);
    StagedValues& values =
        staged.emplace_back(*schema_.types()[*local].type, static_cast<std::size_t>(count));
    for_each_saved_value(saved, limit_, [&](int, std::string_view message) {
      spend(decoder.decode(message, values.add_default()));
    });
    return true;
  }

  // A game's set-up gives its variables their first values. The save overrules that only for types
  // that it could have held.
  std::vector<KeptVariable> take_unsaved_variables(Registry& registry) const {
    std::vector<Pool*> pools;
    Access::pools_of(registry, EntityId::global(), pools);
    std::vector<KeptVariable> kept;
    kept.reserve(pools.size());
    for (const Pool* pool : pools) {
      const LocalType* local = schema_.find(TypeKind::component, pool->type());
      if (local ? saved_.match(schema_.wire(), local->number).has_value()
                : !schema_.transient(pool->type())) {
        continue;
      }
      kept.push_back({pool->name(), {pool->type(), 1}});
      kept.back().value.add_moved(pool->find(EntityId::global().index()));
    }
    return kept;
  }

  void move_values_in(Registry& registry) {
    for (std::size_t group = 0; group < pools_.size(); ++group) {
      const Image::Components& listed = image_.pools[group];
      const Pool* pool = Access::find_pool(registry, listed.type, listed.name);
      for (std::size_t i = 0; i < listed.entities.size(); ++i) {
        pools_[group].move_out(i, pool->find(listed.entities[i]));
      }
    }
    for (std::size_t group = 0; group < links_.size(); ++group) {
      const Image::Links& listed = image_.links[group];
      for (std::size_t i = 0; i < listed.pairs.size(); ++i) {
        const auto [origin, target] = listed.pairs[i];
        links_[group].move_out(
            i, Access::find_link(registry, Access::id_at(registry, origin), listed.type,
                                 listed.name, Access::id_at(registry, target)));
      }
    }
  }

  const WireSchema& saved_;
  const LocalSchema& schema_;
  MemoryLimit limit_;
  std::uint64_t spent_ = 0;
  std::map<TypeNumber, Decoder> decoders_;
  Image image_;
  /// Parallel to those of the image.
  std::vector<StagedValues> pools_;
  std::vector<StagedValues> links_;
  std::set<std::string> dropped_;
};

}  // namespace

struct SaveFile::Contents {
  std::string source;
  MemoryLimit limit;
  v1::Save save;
  WireSchema schema;
};

SaveFile::SaveFile(std::string_view bytes, std::string_view source, MemoryLimit limit) {
  const auto contents = std::make_shared<Contents>();
  contents->source = source;
  contents->limit = limit;
  try {
    const std::string content = unpack_save(bytes, limit);
    limit.require_parsable(content, contents->save);
    require_consistent(contents->save.ParseFromString(content) && contents->save.has_schema());
    contents->schema = WireSchema::from_proto(contents->save.schema());
  } catch (const Error& error) {
    throw Error(contents->source + ": " + error.what());
  }
  contents_ = contents;
}

const std::string& SaveFile::room() const { return contents_->save.room(); }

const v1::Save& SaveFile::message() const { return contents_->save; }

const WireSchema& SaveFile::schema() const { return contents_->schema; }

std::vector<std::string> SaveFile::restore(Registry& registry, const Schema& declared) const {
  const LocalSchema schema{declared, SchemaForm::full};
  try {
    if (contents_->schema.game() != schema.wire().game()) {
      throw Error("it is a save of " + quote(contents_->schema.game()) + ", not of " +
                  quote(schema.wire().game()));
    }
    return Restoration{contents_->save, contents_->schema, schema, contents_->limit}.apply(
        registry);
  } catch (const Error& error) {
    throw Error(contents_->source + ": " + error.what());
  }
}

}  // namespace tickwire::detail
