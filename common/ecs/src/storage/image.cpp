// A registry to and from an Image.
#include <algorithm>

#include "storage/image_check.hpp"
#include "storage/storage_inline.hpp"

namespace tickwire::detail {
namespace {

void capture_label(const Edges& edges, const EdgeLabel& label, Image& image) {
  std::vector<std::uint32_t> origins;
  for (const auto& [origin, count] : label.origins) origins.push_back(origin);
  std::sort(origins.begin(), origins.end());
  if (label.kind == EdgeKind::tag) return image.tags.push_back({label.key, std::move(origins)});
  std::vector<Image::Pair> pairs;
  for (const std::uint32_t origin : origins) {
    edges.any_end(label, origin, false, [&](std::uint32_t target) {
      pairs.emplace_back(origin, target);
      return false;
    });
  }
  if (label.kind == EdgeKind::relation) {
    image.relations.push_back({label.key, std::move(pairs)});
  } else {
    image.links.push_back({*label.type, label.key, std::move(pairs)});
  }
}

}  // namespace

Image Access::capture(const Registry& registry) {
  const Storage& storage = Storage::of(core(registry));
  storage.require_no_pass("save the registry");
  Image image;
  storage.capture_entities(image);

  std::vector<const Pool*> used;
  for (const auto& each : storage.pools()) {
    if (each && each->size() > 0) used.push_back(each.get());
  }
  std::sort(used.begin(), used.end(), pool_before);
  for (const Pool* each : used) {
    image.pools.push_back(
        {each->type(), each->name(), {each->entities().begin(), each->entities().end()}});
  }

  std::vector<const EdgeLabel*> labels;
  for (const auto& each : storage.edges().labels()) {
    if (each && each->edge_count > 0) labels.push_back(each.get());
  }
  std::sort(labels.begin(), labels.end(),
            [](const EdgeLabel* a, const EdgeLabel* b) { return label_before(*a, *b); });
  for (const EdgeLabel* each : labels) capture_label(storage.edges(), *each, image);
  return image;
}

void Access::restore(Registry& registry, const Image& image) {
  Storage& storage = Storage::of(core(registry));
  storage.pin().require_loose("load into");
  storage.require_no_pass("restore the registry");
  check_image(image);
  for (std::uint32_t index = 0; index < storage.index_count(); ++index) storage.strip(index);
  storage.notifier().forget_deferred();
  storage.restore_entities(image);

  for (const Image::Components& saved : image.pools) {
    Pool& into = storage.pool(saved.type, saved.name);
    ValueBox blank;
    for (const std::uint32_t index : saved.entities) {
      if (blank.get() == nullptr || !saved.type.trivial) blank = ValueBox(saved.type, nullptr);
      storage.insert(index, into, blank.get());
    }
  }
  for (const Image::Tagged& saved : image.tags) {
    EdgeLabel& tag = storage.label(EdgeKind::tag, nullptr, saved.tag);
    for (const std::uint32_t index : saved.entities) storage.connect(tag, index, no_entity, {});
  }
  for (const Image::Relations& saved : image.relations) {
    EdgeLabel& relation = storage.label(EdgeKind::relation, nullptr, saved.tag);
    for (const auto& [origin, target] : saved.pairs) storage.connect(relation, origin, target, {});
  }
  for (const Image::Links& saved : image.links) {
    EdgeLabel& link = storage.label(EdgeKind::link, &saved.type, saved.name);
    for (const auto& [origin, target] : saved.pairs) {
      const ValueBox blank(saved.type, nullptr);
      storage.connect(link, origin, target, ValueBox(*link.type, blank.get()));
    }
  }
  storage.sweep_if_safe();
}

}  // namespace tickwire::detail
