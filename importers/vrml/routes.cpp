#include "importers/vrml/routes.h"

namespace kiln::vrml {
namespace {

bool is_playable(Type interpolator, Socket target) {
    const Type type = target.element->type;
    switch (interpolator) {
        case Type::position_interpolator:
            return type == Type::transform_group && (target.event == "translation" || target.event == "scale");
        case Type::orientation_interpolator: return type == Type::transform_group && target.event == "rotation";
        case Type::coordinate_interpolator: return type == Type::coordinates && target.event == "point";
        default: return false;
    }
}

class RouteFollower {
public:
    explicit RouteFollower(Report& report) : report_(report) {}

    void add(const Route& route) {
        const std::size_t number = written_.size();
        written_.push_back(route.place);
        std::vector<Socket> sources;
        std::vector<Socket> targets;
        find_sockets(route.from, route.place, sources);
        find_sockets(route.to, route.place, targets);
        for (const Socket from : sources) {
            for (const Socket to : targets) {
                spend(steps_per_instance, route.place);
                if (from.element->type == Type::time_sensor && from.event == "fraction" && to.event == "fraction") {
                    clocks_.push_back({from.element, to, number});
                } else if (from.event == "value" && is_playable(from.element->type, to)) {
                    outputs_[from.element].push_back({from.element, to, number});
                }
            }
        }
    }

    std::vector<Chain> chains() {
        std::vector<Chain> found;
        std::vector<bool> used(written_.size());
        for (const Wire& clock : clocks_) {
            for (const Wire& output : outputs_[clock.to.element]) {
                spend(steps_per_instance, written_[output.route]);
                found.push_back({clock.from, output.from, output.to});
                used[clock.route] = used[output.route] = true;
            }
        }
        for (std::size_t route = 0; route < written_.size(); ++route) {
            if (!used[route])
                report_.dropped(written_[route], "routes other than those that move transforms or points");
        }
        return found;
    }

private:
    static constexpr std::uint64_t steps_per_instance = 16;

    struct Wire {
        const Element* from;
        Socket to;
        std::size_t route;
    };

    // Routes fan out through IS and through shared interpolators, so a small file could make very many.
    void spend(std::uint64_t steps, Place place) {
        steps_ += steps;
        check_limit_at(Limit::instances, steps_ / steps_per_instance, place);
    }

    void find_sockets(Socket socket, Place place, std::vector<Socket>& found) {
        spend(1 + socket.element->links.size(), place);
        if (socket.element->type != Type::instance) found.push_back(socket);
        for (const auto& [event, inner] : socket.element->links) {
            if (event == socket.event) find_sockets(inner, place, found);
        }
    }

    Report& report_;
    std::vector<Place> written_;
    std::vector<Wire> clocks_;
    std::unordered_map<const Element*, std::vector<Wire>> outputs_;
    std::uint64_t steps_ = 0;
};

}  // namespace

std::vector<Chain> follow_routes(const Census& census, Report& report) {
    RouteFollower follower(report);
    for (const Document* document : census.documents) {
        for (const Route& route : document->routes) follower.add(route);
    }
    return follower.chains();
}

}  // namespace kiln::vrml
