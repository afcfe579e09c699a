#include "formats/base/wire.h"

#include <gtest/gtest.h>

#include <random>

#include "formats/scene/scene.h"

namespace kiln {
namespace {

enum class Flavor : std::uint8_t { plain, spicy, count };

struct Parcel {
    bool fragile = false;
    Flavor flavor = Flavor::plain;
    std::optional<double> weight;
    std::map<std::string, std::vector<std::int16_t>> labels;
    std::array<Vec3, 2> corners{};
    Blob contents;
    std::shared_ptr<const std::string> sender;
    std::vector<Parcel> inside;
};

Parcel sample_parcel() {
    const auto sender = std::make_shared<const std::string>("Ann");
    Parcel parcel{
        true,  Flavor::spicy, 2.5, {{"a", {-1, 2}}, {"b", {}}}, {Vec3(1), Vec3(1, 2, 3)}, Blob::own(std::string("xyz")),
        sender};
    parcel.inside.push_back({.sender = sender});
    return parcel;
}

template <class Value>
Value read_back(Bytes bytes) {
    return from_wire<Value>(Blob::own(std::move(bytes)), "test");
}

TEST(Wire, KeepsEveryFieldAndWhatIsShared) {
    const auto parcel = read_back<Parcel>(to_wire(sample_parcel()));
    EXPECT_TRUE(parcel.fragile);
    EXPECT_EQ(parcel.flavor, Flavor::spicy);
    EXPECT_EQ(parcel.weight, 2.5);
    EXPECT_EQ(parcel.labels, sample_parcel().labels);
    EXPECT_EQ(parcel.corners[1], Vec3(1, 2, 3));
    EXPECT_EQ(parcel.contents.text(), "xyz");
    EXPECT_EQ(*parcel.sender, "Ann");
    ASSERT_EQ(parcel.inside.size(), 1U);
    EXPECT_EQ(parcel.inside[0].sender, parcel.sender);
    EXPECT_FALSE(parcel.inside[0].weight);
}

TEST(Wire, RefusesCutShortOrLongerBytes) {
    Bytes bytes = to_wire(sample_parcel());
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_THROW(read_back<Parcel>(Bytes(bytes.data(), bytes.data() + size)), Error) << size;
    }
    bytes.push_back(0);
    EXPECT_THROW(read_back<Parcel>(bytes), Error);
}

TEST(Wire, RefusesBadFlagsEnumsAndEndlessNesting) {
    EXPECT_THROW(read_back<bool>({2}), Error);
    EXPECT_THROW(read_back<Flavor>({2}), Error);
    Parcel deep;
    for (int level = 0; level < 1100; ++level) {
        Parcel outer;
        outer.inside.push_back(std::move(deep));
        deep = std::move(outer);
    }
    EXPECT_THROW(read_back<Parcel>(to_wire(deep)), Error);
}

TEST(Wire, DamagedBytesGiveAnErrorOrAValueOfTheSameSize) {
    std::mt19937 random(7);
    for (int round = 0; round < 500; ++round) {
        Bytes bytes = to_wire(sample_parcel());
        bytes[random() % bytes.size()] = static_cast<std::uint8_t>(random());
        try {
            EXPECT_EQ(to_wire(read_back<Parcel>(bytes)).size(), bytes.size());
        } catch (const Error& error) {
            EXPECT_TRUE(error.diagnostic().location.offset);
        }
    }
}

}  // namespace
}  // namespace kiln
