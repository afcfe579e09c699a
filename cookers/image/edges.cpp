#include "cookers/image/edges.h"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

// Adds up lines of four texels that cross a seam between the second and the third.
class SeamMeter {
public:
    void add(Texel a, Texel b, Texel c, Texel d) {
        across_ += difference(b, c);
        beside_ += difference(a, b) + difference(c, d);
    }
    Edge edge() const { return across_ <= 0.75 * beside_ ? Edge::wrap : Edge::clamp; }

private:
    static double difference(Texel a, Texel b) {
        return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]) + std::abs(a[3] - b[3]);
    }

    double across_ = 0;
    double beside_ = 0;
};

}  // namespace

Edges guess_edges(const Raster& raster) {
    const RowReader rows = read_rows(raster);
    const std::uint32_t width = raster.width;
    Edges edges;
    if (width >= 4) {
        SeamMeter meter;
        for (std::uint32_t y = 0; y < raster.height; y += raster.height / 64 | 1) {
            const Texel* row = rows(y);
            meter.add(row[width - 2], row[width - 1], row[0], row[1]);
        }
        edges.x = meter.edge();
    }
    if (raster.height >= 4) {
        std::vector<Texel> lines;
        for (const std::uint32_t y : {raster.height - 2, raster.height - 1, 0U, 1U}) {
            const Texel* row = rows(y);
            lines.insert(lines.end(), row, row + width);
        }
        SeamMeter meter;
        const std::size_t step = width;
        for (std::size_t x = 0; x < step; ++x) {
            meter.add(lines[x], lines[x + step], lines[x + 2 * step], lines[x + 3 * step]);
        }
        edges.y = meter.edge();
    }
    return edges;
}

}  // namespace kiln
