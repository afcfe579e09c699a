#include <gmock/gmock.h>

#include <mutex>
#include <thread>

#include "cli/build/schedule.h"
#include "formats/base/parallel.h"

namespace kiln {
namespace {

class Schedule : public testing::Test {
protected:
    void TearDown() override { set_thread_count(0); }
};

TEST_F(Schedule, StartsTheLargestFirstAndBreaksTiesByIndex) {
    set_thread_count(1);
    std::vector<std::size_t> order;
    run_within_budget(std::vector<std::uint64_t>{5, 90, 5, 40}, 1000, [&](std::size_t i) { order.push_back(i); });
    EXPECT_THAT(order, testing::ElementsAre(1, 3, 0, 2));
}

TEST_F(Schedule, PassesTheBudgetOnlyWithAJobThatRunsAlone) {
    set_thread_count(8);
    constexpr std::uint64_t budget = 100;
    std::vector<std::uint64_t> needs(60);
    for (std::size_t i = 0; i < needs.size(); ++i) needs[i] = 1 + i * i * i / 1500;
    ASSERT_GT(needs.back(), budget);
    std::mutex mutex;
    std::uint64_t held = 0;
    std::vector<int> runs(needs.size());
    run_within_budget(needs, budget, [&](std::size_t i) {
        std::unique_lock lock(mutex);
        held += needs[i];
        ++runs[i];
        EXPECT_TRUE(held <= budget || held == needs[i]) << held;
        lock.unlock();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        lock.lock();
        held -= needs[i];
    });
    EXPECT_THAT(runs, testing::Each(1));
}

}  // namespace
}  // namespace kiln
