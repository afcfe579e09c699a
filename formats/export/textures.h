#pragma once

#include <map>
#include <set>

#include "formats/export/export_model.h"
#include "formats/image/image.h"
#include "formats/pack/texture_view.h"

namespace kiln::exporting {

pack::TextureView open_texture_of(const ExportSource& source, const pack::TextureUse& use);
// The largest level of the first face or frame.
Image decode_texture(const pack::TextureView& view);
AlphaMode settled_alpha_mode(const ExportSource& source, const pack::Material& material);

// The PNG files that go beside a model, each written once.
class TextureFiles {
public:
    explicit TextureFiles(const ExportSource& source) : source_(source) {}

    const std::string& name_of(const pack::TextureUse& use);
    void move_to(std::vector<ExportedFile>& files);

private:
    const ExportSource& source_;
    std::map<std::uint32_t, std::string> names_;
    std::set<std::string> taken_;
    std::vector<ExportedFile> files_;
};

}  // namespace kiln::exporting
