"""The benchmark's baseline: a conventional oTree project with one page for each decision."""

import os

SESSION_CONFIGS = [dict(name="decisions", app_sequence=["decisions"], num_demo_participants=1)]
SESSION_CONFIG_DEFAULTS = dict(real_world_currency_per_point=1.0, participation_fee=0.0)
LANGUAGE_CODE = "en"
ADMIN_USERNAME = "admin"
SECRET_KEY = os.environ["OTREE_SECRET_KEY"]
DEBUG = False
