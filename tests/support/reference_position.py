"""A position as the language sees it, worked out from the JSON form in the plainest way.

It shares no code with the runtime, so that the two can be checked against each other. Every thing is an object whose
attributes are its fields in the language, and every set of cards is a dict.
"""

RESOURCES = ("lumber", "brick", "wool", "grain", "ore")
DEV_CARDS = ("knight", "victory_point", "road_building", "year_of_plenty", "monopoly")
NO_RESOURCE = None  # the desert's, and a generic harbour's

ROWS = {"standard": (3, 4, 5, 4, 3), "large": (3, 4, 5, 6, 5, 4, 3)}
# A hex's corners from its centre, as (down, across), clockwise from the top.
RING = ((-2, 0), (-1, 1), (1, 1), (2, 0), (1, -1), (-1, -1))


class Thing:
    """A seat, hex, corner, edge, harbour, dice total or the game. It equals only itself."""

    def __init__(self, **fields):
        vars(self).update(fields)


def counts(names, cards=None, total=None):
    """Cards by name with their total. Only the total is true of cards that are hidden."""
    each = {name: (cards or {}).get(name, 0) for name in names}
    return {**each, "total": sum(each.values()) if total is None else total}


def pips(number):
    return 6 - abs(7 - number) if number else 0


class ReferencePosition:
    def __init__(self, data):
        self.nobody = _nobody()
        self._lay_out(data["board"], data["robber"])
        self._place_harbours(data["board"]["harbours"])
        self.seats = [Thing(order=number + 1) for number in range(len(data["seats"]))]
        for seat, pieces in zip(self.seats, data["seats"], strict=True):
            self._place_pieces(seat, pieces)
        for corner in self.corners:
            corner.open = not any(each.building for each in (corner, *corner.neighbours))
        for number, seat in enumerate(self.seats):
            self._describe_seat(seat, number, data)
        self._count_cards(data)
        points = [seat.points for seat in self.seats]
        for seat in self.seats:
            seat.leads = seat.points == max(points) and seat.points > min(points)
        self.numbers = [Thing(value=n, pips=pips(n), rolled=data["rolls"][n - 2]) for n in range(2, 13)]
        self.game = Thing(
            **{field: data[field] for field in ("turn", "rolled", "dice", "deck", "offers", "target")},
            card_played=data.get("card_played", False),
            discard_limit=data.get("discard_limit", 7),
            setup=data["turn"] == 0,
            bank=counts(RESOURCES, data["bank"]),
            robber=self.hexes[data["robber"]],
            current=self.seats[data["current"]],
        )

    def board_names(self, seat):
        me = self.seats[seat]
        return {
            "me": me,
            "rivals": [other for other in self.seats if other is not me],
            "resources": RESOURCES,
            **{resource: resource for resource in RESOURCES},
            **{
                name: getattr(self, name)
                for name in ("nobody", "game", "seats", "hexes", "corners", "edges", "harbours", "numbers")
            },
        }

    def buildable(self, place, me):
        if hasattr(place, "ends"):
            return not place.road and any(
                end.owner is me or (not end.building and _has_road(end, me)) for end in place.ends
            )
        return place.open and _has_road(place, me)

    def roads_to(self, seat, goal):
        if seat is self.nobody:
            return 99
        reached = {corner for corner in self.corners if corner.owner is seat or _has_road(corner, seat)}
        for roads in range(len(self.corners)):
            if goal in reached:
                return roads
            passable = [corner for corner in reached if corner.owner in (seat, self.nobody)]
            reached |= {end for corner in passable for edge in corner.edges if not edge.road for end in edge.ends}
        return 99

    def _lay_out(self, board, robber):
        rings = [
            [(3 * row + down, 2 * column - length + across) for down, across in RING]
            for row, length in enumerate(ROWS[board["layout"]])
            for column in range(length)
        ]
        points = sorted({point for ring in rings for point in ring})
        rings = [[points.index(point) for point in ring] for ring in rings]
        sides = [sorted(tuple(sorted((ring[i - 1], ring[i]))) for i in range(6)) for ring in rings]

        self.corners = [
            Thing(hexes=[], neighbours=[], edges=[], owner=self.nobody, building=0, settlement=0, city=0)
            for _ in points
        ]
        edges = {}
        for pair in sorted({pair for six in sides for pair in six}):
            ends = [self.corners[end] for end in pair]
            edges[pair] = Thing(ends=ends, hexes=[], owner=self.nobody, road=0)
            for end, other in (ends, ends[::-1]):
                end.edges.append(edges[pair])
                end.neighbours.append(other)
        self.edges = list(edges.values())

        self.hexes = []
        for number, tile in enumerate(board["hexes"]):
            land = Thing(
                resource=tile["resource"],
                desert=tile["resource"] is NO_RESOURCE,
                number=tile["number"],
                pips=pips(tile["number"]),
                robber=number == robber,
                corners=[self.corners[corner] for corner in sorted(rings[number])],
                edges=[edges[pair] for pair in sides[number]],
            )
            self.hexes.append(land)
            for touching in (*land.corners, *land.edges):
                touching.hexes.append(land)
        for corner in self.corners:
            corner.coast = len(corner.hexes) < 3

    def _place_harbours(self, harbours):
        self.harbours = [
            Thing(
                corners=[self.corners[corner] for corner in sorted(harbour["corners"])],
                resource=harbour["resource"],
                generic=harbour["resource"] is NO_RESOURCE,
                ratio=3 if harbour["resource"] is NO_RESOURCE else 2,
            )
            for harbour in harbours
        ]
        for corner in self.corners:
            here = [harbour for harbour in self.harbours if corner in harbour.corners]
            corner.harbour = bool(here)
            corner.ratio = {
                resource: min([4, *(each.ratio for each in here if each.generic or each.resource == resource)])
                for resource in RESOURCES
            }

    def _place_pieces(self, seat, pieces):
        for corner in pieces["settlements"]:
            vars(self.corners[corner]).update(owner=seat, building=1, settlement=1)
        for corner in pieces["cities"]:
            vars(self.corners[corner]).update(owner=seat, building=2, city=1)
        for edge in pieces["roads"]:
            vars(self.edges[edge]).update(owner=seat, road=1)

    def _describe_seat(self, seat, number, data):
        public, deciding = data["seats"][number], number == data["seat"]
        for pieces, supply in (("settlements", 5), ("cities", 4), ("roads", 15)):
            setattr(seat, pieces, len(public[pieces]))
            setattr(seat, f"{pieces}_left", supply - len(public[pieces]))
        seat.hand = counts(RESOURCES, data["hand"] if deciding else None, public["cards"])
        seat.dev = counts(DEV_CARDS, data["dev"] if deciding else None, public["dev_cards"])
        seat.played = counts(DEV_CARDS, public["played"])
        seat.knights = seat.played["knight"]
        seat.longest_road = data["longest_road"] == number
        seat.largest_army = data["largest_army"] == number
        seat.points = seat.settlements + 2 * (seat.cities + seat.longest_road + seat.largest_army)
        seat.road_length = max(_longest_chain(seat, corner, ()) for corner in self.corners)
        buildings = [corner for corner in self.corners if corner.owner is seat]
        seat.ratio = {resource: min([4, *(each.ratio[resource] for each in buildings)]) for resource in RESOURCES}
        paying = [(land.resource, each.building * land.pips) for each in buildings for land in each.hexes]
        seat.income = counts(RESOURCES, {r: sum(pips for kind, pips in paying if kind == r) for r in RESOURCES})
        seat.new_dev = data["bought"][number] if "bought" in data else 0

    def _count_cards(self, data):
        """A bare position has no counts, and knows only the cards that the other seats have no room for."""
        counted = data.get("known") or [seat.hand for seat in self.seats]
        made = 19 if len(self.seats) <= 4 else 24

        def pool():
            return {r: made - data["bank"][r] - sum(seat.known[r] for seat in self.seats) for r in RESOURCES}

        for seat, known in zip(self.seats, counted, strict=True):
            seat.known = counts(RESOURCES, known)
        for seat in self.seats:
            room = sum(other.hand["total"] - other.known["total"] for other in self.seats if other is not seat)
            seat.known = counts(RESOURCES, {r: seat.known[r] + max(0, left - room) for r, left in pool().items()})
        for seat in self.seats:
            share, size = seat.hand["total"] - seat.known["total"], sum(pool().values())
            expected = {r: seat.known[r] + (share and left * share / size) for r, left in pool().items()}
            seat.likely = counts(RESOURCES, expected, seat.hand["total"])


def _nobody():
    numbers = "points knights road_length longest_road largest_army leads order new_dev settlements cities roads"
    supplies = "settlements_left cities_left roads_left"
    return Thing(
        **dict.fromkeys((*numbers.split(), *supplies.split()), 0),
        **dict.fromkeys(("hand", "known", "likely", "income"), counts(RESOURCES)),
        dev=counts(DEV_CARDS),
        played=counts(DEV_CARDS),
        ratio=dict.fromkeys(RESOURCES, 0),
    )


def _has_road(corner, seat):
    return any(edge.owner is seat for edge in corner.edges)


def _longest_chain(seat, corner, used):
    """A chain may start or end at a rival's building, but not pass through one."""
    if used and corner.building and corner.owner is not seat:
        return len(used)
    onward = [
        _longest_chain(seat, other, (*used, edge))
        for edge, other in zip(corner.edges, corner.neighbours, strict=True)
        if edge.owner is seat and edge not in used
    ]
    return max(onward, default=len(used))
