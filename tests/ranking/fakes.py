"""Models whose opinions a test can state: a sentence is as good as the best of the images that it holds."""

from itertools import product

import numpy as np

from corpus.text.clauses import cut_at_marks
from corpus.text.cleaning import simplified
from ranking.engine.reader import Reader
from ranking.engine.style import Styles

LINES = [
    "晚风把夏天吹成了一封长信",
    "鼓点像雨落在铁皮屋顶",
    "教室最后一排藏着整个青春",
    "月亮陪着海浪慢慢睡去",
    "吉他一响就闻到橘子汽水",
    "人总要学会和遗憾握手",
    "末班地铁载不动这点心事",
    "雪落下来世界就安静了",
    "副歌是黑夜里的一盏灯塔",
    "外婆的蒲扇摇来满天星星",
    "旧车票还记得回家的方向",
    "钢琴声里有一座森林在发芽",
    "猫趴在窗台上替我想念",
    "长大是把哭声调成静音",
]
CHATTER = [
    f"{who}在{where}{what}{thing}"
    for who, where, what, thing in product(
        ["老师", "邻居", "表哥", "司机", "同事", "房东", "店员", "小孩"],
        ["楼下", "厨房", "门口", "街上", "车里", "公园"],
        ["买了", "找到", "拿着", "丢了", "看见"],
        ["雨伞", "钥匙", "面包", "报纸", "杯子"],
    )
]
LOGITS = {line: 9 - 0.5 * place for place, line in enumerate(LINES)}


def logit_of(text):
    return max((logit for line, logit in LOGITS.items() if line[:6] in simplified(text)), default=-3.0)


class FakeScreen:
    def score(self, texts, title, singer):
        return np.array([logit_of(text) for text in texts])


class FakeSegmenter:
    def __init__(self):
        self.read = []

    def cut(self, cleaned):
        self.read += cleaned
        return [cut_at_marks(review) for review in cleaned]


class FakeStyle:
    languages = frozenset({"zh"})

    def __init__(self):
        self.read = []

    def score(self, texts, title, singer):
        self.read += texts
        return Styles(np.array([logit_of(text) for text in texts]), np.full(len(texts), 5), np.ones((len(texts), 1)))


class FakeReader(Reader):
    def __init__(self, *folders):
        self.segmenter, self.screen, self.model = FakeSegmenter(), FakeScreen(), FakeStyle()
