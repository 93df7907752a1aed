"""Impressions to start from, of the three kinds in the TTA-Doc2Vec paper. Each is searched as it is shown."""

from django.utils.translation import gettext_lazy as _

SUGGESTIONS = [
    (
        _("Content"),
        [_("beautifully written lyrics"), _("a voice like no other"), _("a stunning intro"), _("better live")],
    ),
    (
        _("Feeling"),
        [_("moved to tears"), _("gives me strength"), _("missing someone"), _("regret"), _("warm and healing")],
    ),
    (
        _("Situation"),
        [_("awake late at night"), _("a rainy day"), _("graduation"), _("on the road"), _("far from home")],
    ),
]
