"""A record's `start`: the view that its game was dealt from, and the cards that were dealt."""

from typing import Generic, TypeVar

from msgspec.structs import astuple, replace

from catanbot_runtime.errors import FormatError, require
from catanbot_runtime.formats.codec import Natural, Schema
from catanbot_runtime.formats.view import view_form, view_of
from catanbot_runtime.formats.view_forms import CardsForm, DevCardsForm, PartialViewForm, ViewForm, packed
from catanbot_runtime.model.packing import unpack
from catanbot_runtime.rules.deal import Deal, check_deal

V = TypeVar("V", ViewForm, PartialViewForm)


class _SeatForm(Schema, frozen=True):
    hand: CardsForm = CardsForm()
    dev: DevCardsForm = DevCardsForm()
    new_dev: DevCardsForm = DevCardsForm()


class StartForm(Schema, Generic[V], frozen=True):
    view: V
    seats: tuple[_SeatForm, ...]
    accepting: tuple[Natural, ...] = ()


def write_start(deal: Deal) -> StartForm[ViewForm]:
    seats = tuple(
        _SeatForm(CardsForm(*unpack(hand)), DevCardsForm(*unpack(dev)), DevCardsForm(*unpack(new_dev)))
        for hand, dev, new_dev in zip(deal.hands, deal.devs, deal.new_devs, strict=True)
    )
    return StartForm(view_form(deal.view), seats, deal.sealed_acceptances)


def read_start(form: StartForm[PartialViewForm]) -> Deal:
    try:
        view = replace(view_of(form.view), decision=None)
    except FormatError as error:
        raise FormatError(f"start.view.{error}") from None
    seats = view.position.rules.seats
    require(len(form.seats) == seats, "start.seats", f"it needs an entry for each of the {seats} seats")
    hands, devs, new_devs = zip(*(map(packed, astuple(seat)) for seat in form.seats), strict=True)
    deal = Deal(view, hands, devs, new_devs, form.accepting)
    check_deal(deal)
    return deal
