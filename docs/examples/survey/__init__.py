"""An ordinary oTree app. It knows nothing of belieflab."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, cu, models


class C(BaseConstants):
    NAME_IN_URL = "survey"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    age = models.IntegerField(label="How old are you?", min=18, max=120)


class Questions(Page):
    form_model = "player"
    form_fields = ("age",)

    @staticmethod
    def before_next_page(player: Player, timeout_happened: bool) -> None:
        player.payoff = cu(0.25)


page_sequence = [Questions]
