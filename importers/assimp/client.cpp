#include "importers/assimp/client.h"

#include "formats/base/input_limits.h"
#include "formats/base/strings.h"
#include "formats/base/wire.h"
#include "formats/scene/validate.h"
#include "importers/assimp/worker_pool.h"

namespace kiln::assimp {
namespace {

[[noreturn]] void fail_for_end(const ProcessEnd& end, const Location& source) {
    if (end.cause == ProcessEnd::Cause::out_of_time) {
        fail(source, "past-limit",
             "kiln-import had not finished after {} and was stopped; if the file is sound, allow more with "
             "--limit import-seconds=N",
             counted(limit(Limit::import_seconds), "second"));
    }
    if (end.cause == ProcessEnd::Cause::out_of_memory) {
        fail(source, "past-limit",
             "kiln-import took more than {} of memory and was stopped; if the file is sound, allow more with "
             "--limit import-memory=N",
             readable_size(limit(Limit::import_memory)));
    }
    fail(source, "worker-crashed", "kiln-import {} while reading this file; it may be damaged, so export it again",
         to_string(end));
}

WorkerMessage exchange(ChildProcess& worker, ByteSpan message, const Location& source) {
    const std::optional<Blob> reply = worker.send(message) ? worker.receive() : std::nullopt;
    if (!reply) fail_for_end(worker.wait(), source);
    try {
        return from_wire<WorkerMessage>(*reply, source.file);
    } catch (const Error&) {
        fail(source, "worker-crashed",
             "kiln-import gave a garbled answer; check that it is from the same build as kiln");
    }
}

std::optional<ServedFile> serve(ImportContext& context, const std::string& name) {
    const std::optional<std::string> path = context.resolver.find(name, {context.path});
    if (!path) return std::nullopt;
    return ServedFile{*path, context.files.read(*path)};
}

// A worker names no file of its own choosing, and uses only the operations that importing needs.
bool is_importable(const ImageExpression& image) {
    if (image.op == ImageOp::extract_channel) {
        return image.inputs.size() == 1 && image.numbers.size() == 1 && image.numbers[0] >= 0 &&
               image.numbers[0] <= 3 && is_importable(image.inputs[0]);
    }
    return image.inputs.empty() && (image.op == ImageOp::missing || image.op == ImageOp::embedded);
}

void check_answer(const Scene& scene, const Location& source) {
    bool sound = scene.up <= UpAxis::z;
    for (const Light& light : scene.lights) sound &= light.kind <= Light::Kind::directional;
    for (const Material& material : scene.materials) {
        sound &= material.layers.empty();
        for (const TextureUse& slot : material.slots) sound &= is_importable(slot.image);
    }
    if (!sound) fail(source, "invalid-model", "kiln-import gave a scene that no model file can hold");
    validate(scene, source);
}

void find_leaves(ImageExpression& image, TextureRole role, const ImageFinder& find) {
    for (ImageExpression& input : image.inputs) find_leaves(input, role, find);
    if (image.op == ImageOp::missing) image = find(image.name, role);
}

}  // namespace

Scene read_in_worker(ImportContext& context, Format format, const Blob& contents) {
    const Location source{context.path};
    ImportRequest request{format, {context.path, contents}};
    for (const LimitEntry& entry : limit_table()) request.limits.push_back(entry.value);

    WorkerPool& pool = context.run.service<WorkerPool>();
    std::unique_ptr<ChildProcess> worker = pool.take(context.path);
    worker->set_limits({.seconds = limit(Limit::import_seconds), .memory = limit(Limit::import_memory)});
    WorkerMessage message = exchange(*worker, to_wire(request), source);
    while (message.wanted_file) message = exchange(*worker, to_wire(serve(context, *message.wanted_file)), source);

    for (Diagnostic& warning : message.warnings) context.diagnostics.add(std::move(warning));
    if (message.error) throw_error(message.error->location, message.error->code, message.error->message);
    check_answer(message.scene, source);
    pool.give_back(std::move(worker));
    return std::move(message.scene);
}

void find_images(Material& material, const ImageFinder& find) {
    for (TextureUse& slot : material.slots) find_leaves(slot.image, slot.role, find);
}

}  // namespace kiln::assimp
