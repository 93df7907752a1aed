import re

import pytest
from django.utils import translation

from tools import catalogue

PLACEHOLDER = re.compile(r"%\(\w+\)")


def test_every_text_has_a_compiled_chinese_translation_with_the_same_placeholders():
    wrong = []
    with translation.override("zh-hans"):
        for message in catalogue.updated():
            if message.pluralizable:
                english, written = message.id[1], message.string[0] if message.string else ""
                shown = translation.ngettext(*message.id, 2)
            else:
                english, written = message.id, message.string
                shown = (
                    translation.pgettext(message.context, english) if message.context else translation.gettext(english)
                )
            if english and (shown != written or set(PLACEHOLDER.findall(english)) != set(PLACEHOLDER.findall(written))):
                wrong.append(english)
    assert wrong == []


@pytest.mark.parametrize(
    ("asked", "heading"),
    [("zh-CN,zh;q=0.9", "登录"), ("zh-TW", "登录"), ("zh", "登录"), ("en-GB", "Sign in"), ("fr", "Sign in")],
)
def test_the_browsers_language_is_the_default(client, asked, heading):
    assert f"<h1>{heading}</h1>" in client.get("/sign-in/", headers={"Accept-Language": asked}).text
