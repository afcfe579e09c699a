#pragma once

#include <array>

#include "formats/scene/scene.h"
#include "importers/vrml/library.h"

namespace kiln::vrml {

// All that decides a material.
struct Look {
    std::string_view name;
    Vec4 color{1};
    Vec3 specular{0};
    Vec3 emissive{0};
    float shininess = 0.2F;  // from 0 to 1
    bool unlit = false;
    bool two_sided = false;
    bool clear_vertices = false;  // some vertex colours are not opaque
    const Element* texture = nullptr;
    Mat3 texture_matrix{1};
};

// Makes each distinct material once, and finds each texture once.
class Materials {
public:
    Materials(Library& library, std::vector<Material>& materials) : library_(library), materials_(materials) {}

    std::uint32_t add(const Look& look);

    // The components of a texture, from 1 to 4; 3 for one that cannot be read. This reads the image.
    std::uint32_t channels(const Element& texture);

private:
    struct Picture {
        ImageExpression image;
        std::uint32_t channels = 0;  // 0 until asked for
    };
    using Key = std::tuple<std::string_view, const Picture*, std::array<float, 22>>;

    Picture& picture(const Element& texture);
    Picture& named_picture(const Value& urls);
    Material make(const Look& look);

    Library& library_;
    std::vector<Material>& materials_;
    std::map<Key, std::uint32_t> by_key_;
    std::map<const Value*, Picture*> by_value_;
    std::map<std::pair<const TextFile*, std::vector<std::string>>, Picture*> by_urls_;
    std::map<std::string, Picture> pictures_;  // by what they are, so that equal ones share their materials
};

// False for null, and for a texture node that names no image and holds none, which turns texturing off.
bool has_image(const Element* texture);

}  // namespace kiln::vrml
