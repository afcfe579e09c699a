// Fitting every mode to every block wastes most of the work, and choosing by guesses alone loses quality. So each
// block gets its best guess fitted, then whatever else could still beat the error that resulted. Blocks that want the
// same method are gathered into runs, so that vector lanes stay full although neighbors differ.
#include "cookers/image/blocks/bc7_search.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

#include "cookers/image/blocks/pack_bc7.h"
#include "formats/image/blocks/bc7_tables.h"

namespace kiln::blocks {
namespace {

constexpr float not_fitted = std::numeric_limits<float>::infinity();

// The squared error that rounding its endpoints adds to a typical block, by method.
constexpr PerMethod<float> rounding_errors = {{8, 60, 60, 5, 5, 18, 5, 200, 100, 60}};

struct BlockState {
    int alpha_error = 0;      // the squared error of making it opaque
    bool two_colors = false;  // or one: endpoints alone can hold it, whatever its spread
    float least_guess = not_fitted;
    float error = not_fitted;
    Bc7Block best;

    bool invisible() const { return alpha_error == 16 * 255 * 255; }
};

struct Trial {
    std::uint32_t block = 0;
    std::int32_t variant = 0;
    float guess = 0;
    float error = not_fitted;
};

int error_if_opaque(const SourceBlock& block) {
    std::int32_t common_bits = -1;
    for (const std::int32_t texel : block) common_bits &= texel;
    if (common_bits >> 24 == -1) return 0;
    int error = 0;
    for (const std::int32_t texel : block) error += (~texel >> 24 & 255) * (~texel >> 24 & 255);
    return error;
}

bool has_two_colors_at_most(const SourceBlock& block) {
    std::int32_t other = block[0];
    for (const std::int32_t texel : block) {
        if (other == block[0]) other = texel;
        if (texel != block[0] && texel != other) return false;
    }
    return true;
}

bool stores_alpha(Bc7Method method) {
    return method != Bc7Method::mode6_opaque && bc7::modes[bc7_mode_of[method]].alpha_bits > 0;
}

// Where alpha shares parity bits with color, an opaque block would not stay exactly opaque.
bool needs_translucency(Bc7Method method) {
    return method == Bc7Method::mode6 || method == Bc7Method::mode7;
}

float alpha_surcharge(Bc7Method method, const BlockState& state) {
    return stores_alpha(method) ? 0 : static_cast<float>(state.alpha_error);
}

Bc7Block block_of_fit(Bc7Method method, std::int32_t variant, const Bc7Fits& fits, std::size_t i) {
    const auto join = [&](const std::array<PerBlock<std::int32_t>, 2>& halves) {
        return static_cast<std::uint32_t>(halves[0][i]) | std::uint64_t{static_cast<std::uint32_t>(halves[1][i])} << 32;
    };
    Bc7Block block = {.mode = static_cast<std::uint32_t>(bc7_mode_of[method]),
                      .variant = static_cast<std::uint32_t>(
                          variant | (method == Bc7Method::mode4_fine_color ? fine_color_variant : 0)),
                      .color_indices = join(fits.color_indices),
                      .alpha_indices = join(fits.alpha_indices)};
    for (std::size_t e = 0; e < 6; ++e) block.endpoints[e] = static_cast<std::uint32_t>(fits.endpoints[e][i]);
    return block;
}

bool has_zero_alpha(const Bc7Block& block) {
    const int count = 2 * bc7::modes[block.mode].subsets;
    return std::all_of(block.endpoints.begin(), block.endpoints.begin() + count,
                       [](std::uint32_t rgba) { return rgba >> 24 == 0; });
}

class Bc7Search {
public:
    Bc7Search(std::span<const SourceBlock> sources, const Bc7Plan& plan, const SimdTarget& target)
        : sources_(sources), plan_(plan), target_(target), states_(sources.size()) {
        for (std::size_t i = 0; i < sources.size(); ++i) {
            states_[i].alpha_error = error_if_opaque(sources[i]);
            states_[i].two_colors = has_two_colors_at_most(sources[i]);
        }
    }

    void encode(std::uint8_t* encoded) {
        for (const Bc7Family& family : bc7_families) {
            if (plan_.variants[family.first] > 0) guess(family);
        }
        fit_where(plan_.effort, [](Bc7Method, const Trial& trial, const BlockState& state) {
            return trial.guess == state.least_guess;
        });
        fit_where(plan_.effort, [&](Bc7Method method, const Trial& trial, const BlockState& state) {
            const float hope =
                trial.error == not_fitted ? trial.guess - plan_.luck * rounding_errors[method] : not_fitted;
            return std::max(hope, 0.0F) < state.error * plan_.reach;
        });
        if (plan_.polish_reach > 0) {
            fit_precise_modes();
            fit_where(plan_.polish_effort, [&](Bc7Method, const Trial& trial, const BlockState& state) {
                return trial.error < state.error * plan_.polish_reach;
            });
        }
        for (std::size_t i = 0; i < states_.size(); ++i) pack_bc7_block(states_[i].best, encoded + 16 * i);
    }

private:
    // Hands the chosen items to `process`, as many at a time as run_ holds.
    template <class SourceOf, class Process>
    void for_each_run(SourceOf source_of, Process process) {
        for (std::size_t first = 0; first < chosen_.size(); first += BlockRun::capacity) {
            const auto items = std::span(chosen_).subspan(first, std::min(BlockRun::capacity, chosen_.size() - first));
            run_.count = 0;
            for (const std::uint32_t item : items) run_.add(sources_[source_of(item)]);
            process(items);
        }
    }

    // Choosing comes before any fitting, so that it cannot depend on where runs end.
    template <class Wanted>
    void choose(std::size_t count, Wanted wanted) {
        chosen_.resize(count);
        std::size_t kept = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
            chosen_[kept] = i;
            kept += wanted(i) ? 1 : 0;
        }
        chosen_.resize(kept);
    }

    void guess(const Bc7Family& family) {
        choose(states_.size(), [&](std::uint32_t i) {
            const BlockState& state = states_[i];
            const float hope = alpha_surcharge(family.first, state) + rounding_errors[family.last] * (1 - plan_.luck);
            return state.least_guess > std::max(plan_.good_enough, hope) &&
                   (state.alpha_error > 0 || !needs_translucency(family.first));
        });
        for_each_run(std::identity{}, [&](std::span<const std::uint32_t> blocks) {
            target_.guess_bc7(run_, family, plan_, guesses_);
            for (auto method = static_cast<int>(family.first); method <= static_cast<int>(family.last); ++method) {
                add_trials(static_cast<Bc7Method>(method), blocks);
            }
        });
    }

    void add_trials(Bc7Method method, std::span<const std::uint32_t> blocks) {
        const bool translucent_only = needs_translucency(method);
        const float alpha_weight = stores_alpha(method) ? 0 : 1;
        // Only mode 5 holds any flat block exactly, and black beside white.
        const float rounding_if_flat = method == Bc7Method::mode5 ? 0 : rounding_errors[method];
        for (int rank = 0; rank < plan_.variants[method]; ++rank) {
            std::vector<Trial>& trials = trials_[method][rank];
            std::size_t count = trials.size();
            trials.reserve(states_.size());
            trials.resize(count + blocks.size());
            for (std::size_t i = 0; i < blocks.size(); ++i) {
                BlockState& state = states_[blocks[i]];
                if (translucent_only && state.alpha_error == 0) continue;
                const std::int32_t packed = guesses_[method][rank][i];
                const float unrounded = state.two_colors ? 0 : std::bit_cast<float>(packed & ~guess_variant_mask);
                const float guess = unrounded + (unrounded == 0 ? rounding_if_flat : rounding_errors[method]) +
                                    alpha_weight * static_cast<float>(state.alpha_error);
                trials[count++] = {blocks[i], packed & guess_variant_mask, guess, not_fitted};
                state.least_guess = std::min(state.least_guess, guess);
            }
            trials.resize(count);
        }
    }

    template <class Wanted>
    void fit_where(const LineEffort& effort, Wanted wanted) {
        for (int rank = 0; rank < most_bc7_variants; ++rank) {
            for (std::size_t number = 0; number < bc7_method_count; ++number) {
                const auto method = static_cast<Bc7Method>(number);
                std::vector<Trial>& trials = trials_[method][rank];
                choose(trials.size(), [&](std::uint32_t i) {
                    const BlockState& state = states_[trials[i].block];
                    return wanted(method, trials[i], state);
                });
                fit_chosen(method, effort, trials);
            }
        }
    }

    // Guesses take colors to be spread evenly. Those of pixel art, or of an image that was compressed before, may sit
    // on four points of a line, which suits the modes with precise endpoints far better than guessed.
    void fit_precise_modes() {
        for (const Bc7Method method : {Bc7Method::mode5, Bc7Method::mode3}) {
            std::vector<Trial>& trials = trials_[method][0];
            choose(trials.size(), [&](std::uint32_t i) {
                return trials[i].error == not_fitted && states_[trials[i].block].error > 0;
            });
            fit_chosen(method, plan_.effort, trials);
        }
    }

    void fit_chosen(Bc7Method method, const LineEffort& effort, std::vector<Trial>& trials) {
        const auto source_of = [&](std::uint32_t i) { return trials[i].block; };
        for_each_run(source_of, [&](std::span<const std::uint32_t> items) {
            PerBlock<std::int32_t> variants{};
            for (std::size_t i = 0; i < items.size(); ++i) variants[i] = trials[items[i]].variant;
            target_.fit_bc7(run_, method, variants, effort, fits_);
            for (std::size_t i = 0; i < items.size(); ++i) keep_if_better(method, trials[items[i]], i);
        });
    }

    void keep_if_better(Bc7Method method, Trial& trial, std::size_t place_in_run) {
        BlockState& state = states_[trial.block];
        trial.error = fits_.errors[place_in_run] + alpha_surcharge(method, state);
        if (trial.error >= state.error) return;
        const Bc7Block block = block_of_fit(method, trial.variant, fits_, place_in_run);
        if (state.invisible() && needs_translucency(method) && !has_zero_alpha(block)) return;
        state.error = trial.error;
        state.best = block;
    }

    std::span<const SourceBlock> sources_;
    const Bc7Plan& plan_;
    const SimdTarget& target_;
    std::vector<BlockState> states_;
    PerMethod<std::array<std::vector<Trial>, most_bc7_variants>> trials_;  // by the rank of their guess
    std::vector<std::uint32_t> chosen_;
    BlockRun run_;
    Bc7Guesses guesses_{};
    Bc7Fits fits_{};
};

}  // namespace

void encode_bc7(std::span<const SourceBlock> sources, const Bc7Plan& plan, const SimdTarget& target,
                std::uint8_t* encoded) {
    Bc7Search(sources, plan, target).encode(encoded);
}

}  // namespace kiln::blocks
