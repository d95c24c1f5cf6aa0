"""Consent and arrival. The consent text is in consent.html; the dashboard is this app's report."""

from typing import Any

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, models

from belieflab import tables
from belieflab.experiment import UnforcedPage, data_page_export, exports, wording
from belieflab.experiment.pages import keep_wording
from belieflab.experiment.sessions import setup_of
from belieflab.experiment.visits import begin_visit, end_visit

doc = "Consent."


class C(BaseConstants):
    NAME_IN_URL = "welcome"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    consent = models.BooleanField()


class Consent(UnforcedPage):
    form_model = "player"
    form_fields = ("consent",)
    template_name = "welcome/page.html"

    @staticmethod
    def vars_for_template(player: Player) -> dict[str, Any]:
        begin_visit(player.participant)
        session = player.session
        setup = setup_of(session.code)
        words = {
            "minutes": setup.study.minutes,
            "fee": wording.money(session.participation_fee, setup.study.currency),
            "bonus": any(design.max_earnings() for design in setup.designs.values()),
        }
        consent = wording.render("welcome/consent.html", words=words)
        keep_wording(session, "consent", consent)
        return {"consent": consent}

    @staticmethod
    def app_after_this_page(player: Player, upcoming_apps: list[str]) -> str | None:
        begin_visit(player.participant)
        if player.consent:
            return None
        end_visit(player.participant, "no_consent")
        return "payment"


page_sequence = [Consent]

custom_export_participants = data_page_export(tables.PARTICIPANTS)
custom_export_designs = data_page_export(tables.DESIGNS)
custom_export_codebook = exports.custom_export_codebook
